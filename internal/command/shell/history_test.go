package shell

import "testing"

func TestSandboxHidesGitsPrivateHistory(t *testing.T) {
	needSandbox(t)
	need(t, "git")
	for name, tidy := range map[string]string{"loose": "true", "packed": "git gc -q"} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, map[string]string{"a.txt": "old\n", ".env": hidden, "gone/tls.key": hidden, "conf/.aws/x": hidden, ".env.example": "shown\n"})
			b.outside(gitSetUp + `git rm -qr gone; GIT_REFLOG_ACTION="pull https://` + hidden + `@example.invalid" git commit -qm second
				echo ` + hidden + ` | tee .git/FETCH_HEAD >a.txt; git stash -q; ` + tidy)
			text := b.confined(`git log --all -p && git diff && git grep -e hidden HEAD~ | cat; git reflog; git stash list; git stash show -p 2>/dev/null
				grep -rs example.invalid .git; cat .git/FETCH_HEAD; git status --short && echo finished`)
			wantText(t, text, "second", "+old", "+shown", "finished")
			wantNoText(t, text, hidden, "WIP on", "[stderr]")
		})
	}
}
