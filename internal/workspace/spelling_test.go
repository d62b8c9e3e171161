package workspace_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"arenabridge/internal/workspace"
)

func TestANameThatIsNotUTF8OpensAsItIsShown(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux keeps a name that is not Unicode")
	}
	const folder, name = "\xc3\xfb\xd7\xd6", "\xc3\xfb\xd7\xd6/a.txt"
	w := open(t, files{name: "from the zip", folder + "/.env": "", `"quoted"`: "plain"})
	for spelled, want := range map[string]string{
		workspace.Spell(name):                    "from the zip",
		strings.Trim(workspace.Spell(name), `"`): "from the zip",
		workspace.Spell(folder) + "/a.txt":       "from the zip",
		`"quoted"`:                               "plain",
	} {
		if file, err := w.Load(spelled); err != nil || string(file.Data) != want {
			t.Errorf("%s: got %q and %v, want %q", spelled, file.Data, err, want)
		}
	}
	for _, spelled := range []string{`"\xc3\xfb\xd7\xd6/\x2eenv"`, `"\xc3\xfb/../../x"`, `"\xc3\x00"`} {
		if got, err := w.Resolve(spelled); err == nil {
			t.Errorf("%s: got %q, want a refusal", spelled, got)
		}
	}
}

func TestUTF32IsReadByItsMark(t *testing.T) {
	w := open(t, nil)
	for encoding, content := range map[string]string{
		"utf-32le": "\xff\xfe\x00\x00h\x00\x00\x00\x2d\x4e\x00\x00",
		"utf-32be": "\x00\x00\xfe\xff\x00\x00\x00h\x00\x00\x4e\x2d",
	} {
		must(t, os.WriteFile(filepath.Join(w.Root(), "wide.txt"), []byte(content), 0o600))
		if page, err := w.Read(t.Context(), workspace.ReadRequest{Path: "wide.txt"}); err != nil || page.Text != "h中" || page.Encoding != encoding {
			t.Errorf("got %+v and %v, want h中 in %s", page, err, encoding)
		}
	}
}
