package userpath_test

import (
	"os"
	"path/filepath"
	"testing"

	"arenabridge/internal/platform/userpath"
)

func TestParse(t *testing.T) {
	home, err := os.UserHomeDir()
	if err != nil {
		t.Skip("there is no home folder")
	}
	for typed, want := range map[string]string{
		"": "", ` "C:\My code" `: `C:\My code`, "'a b'": "a b", "“项目”": "项目", "\u202aC:\\x": `C:\x`, `"a" "b"`: `"a" "b"`, `"`: `"`,
		"~": home, "~/a": filepath.Join(home, "a"), `"~\a"`: filepath.Join(home, "a"), `%userprofile%\a`: filepath.Join(home, "a"),
		"~$lock.docx": "~$lock.docx", "$HOMEWORK/a": "$HOMEWORK/a", "it's": "it's",
	} {
		if got := userpath.Parse(typed); got != want {
			t.Errorf("Parse(%q) = %q, want %q", typed, got, want)
		}
	}
}
