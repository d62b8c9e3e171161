package proc

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"
)

// loginLimit bounds a login shell whose start-up files hang.
const loginLimit = 4 * time.Second

var loginPath = sync.OnceValues(func() (string, error) {
	shell := os.Getenv("SHELL")
	if runtime.GOOS == "windows" || shell == "" {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), loginLimit)
	defer cancel()
	return askPath(ctx, shell)
})

// LoginPath returns the PATH that the user's login shell sets up, which a
// program started from the desktop lacks. It asks once. With no login shell,
// as on Windows, it returns "".
func LoginPath() (string, error) { return loginPath() }

func askPath(ctx context.Context, shell string) (string, error) {
	// Start-up files print what they like, so a marker precedes the answer.
	// The shell is interactive because nvm and its kin live in the rc file.
	const marker = "arenabridge-path-follows"
	home, _ := os.UserHomeDir() // without one, our own folder will do
	tree, err := Start(ctx, Spec{
		Argv: []string{shell, "-l", "-i", "-c", "echo " + marker + "; printenv PATH"},
		Dir:  home,
		Env:  ownEnviron(nil),
	})
	if err != nil {
		return "", err
	}
	defer tree.Close()
	go func() { _, _ = io.Copy(io.Discard, tree.Stderr) }()
	for lines := bufio.NewScanner(tree.Stdout); lines.Scan(); {
		if strings.HasSuffix(lines.Text(), marker) && lines.Scan() {
			return lines.Text(), nil
		}
	}
	if ctx.Err() != nil {
		return "", fmt.Errorf("%s took too long to start", shell)
	}
	return "", fmt.Errorf("%s did not report its PATH", shell)
}
