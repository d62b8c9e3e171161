package git_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"arenabridge/internal/workspace/git"
)

func TestAnLFSFileHasChangedOnlyIfItsBytesHave(t *testing.T) {
	if _, err := exec.LookPath("git-lfs"); err != nil {
		t.Skip("git-lfs is not installed")
	}
	p := committed(t, files{".gitattributes": "*.psd filter=lfs diff=lfs merge=lfs -text\n"})
	p.git("lfs", "install", "--local")
	p.commit("art", files{"touched.psd": "\x00one", "edited.psd": "\x00two", "staged.psd": "\x00three"})
	p.write(files{"edited.psd": "\x00TWO", "staged.psd": "\x00THREE"})
	p.git("add", "staged.psd")
	for _, name := range []string{"touched.psd", "staged.psd"} {
		must(t, os.Chtimes(filepath.Join(p.dir, name), time.Time{}, time.Now().Add(-time.Hour)))
	}
	p.expect(git.Query{Action: "status"}, " M edited.psd\nM  staged.psd", "!touched", "!filters")
	p.expect(git.Query{Action: "diff"}, "edited.psd", "!staged.psd", "!touched")
	p.expect(git.Query{Action: "diff", Ref: "HEAD"}, "edited.psd", "staged.psd", "!touched")
	if got := p.Uncommitted(t.Context(), []string{"edited.psd", "touched.psd"}); !slices.Equal(got, []string{"edited.psd"}) {
		t.Errorf("got %q as uncommitted, want edited.psd alone", got)
	}
	draft, err := p.Draft(t.Context(), []string{"."})
	if err != nil || len(draft.Files) != 2 {
		t.Errorf("got %+v (%v), want a commit of the two files that changed", draft, err)
	}
}
