package shell

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"sync"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc"
)

var errStoreShell = fault.Define(fault.Unavailable, "command.store_shell",
	"PowerShell 7 from the Microsoft Store can't be started in a way that lets ArenaBridge end it, so the next shell is used ({cause}).",
	"To use PowerShell 7, install it from Microsoft's MSI package, and start ArenaBridge again.")

// storeShells holds, by path, a func() error that tries each Store shell once.
var storeShells sync.Map

// checkStoreShell reports whether a shell that came from the Microsoft Store can
// be started in our Job, which Windows may refuse a packaged app. It finds
// out beforehand, so that a model is told the syntax of the shell that will really run.
func checkStoreShell(path string, env []string) error {
	if !strings.Contains(strings.ToLower(strings.ReplaceAll(path, `\`, "/")), "/windowsapps/") {
		return nil
	}
	try, _ := storeShells.LoadOrStore(path, sync.OnceValue(func() error {
		tree, err := proc.Start(context.Background(), proc.Spec{Argv: []string{path, "-NoLogo", "-NoProfile", "-Command", "exit"}, Env: env})
		if err != nil {
			return errStoreShell.Because(err)
		}
		tree.Close()
		return nil
	}))
	return try.(func() error)()
}

// firstUsable returns the first of the candidates that is installed and can be started.
func firstUsable(candidates, env []string) (shell, error) {
	var passedOver error
	for _, candidate := range candidates {
		path, err := proc.LookPath(candidate, env)
		if err != nil {
			continue
		}
		if err := checkStoreShell(path, env); err != nil && len(candidates) > 1 {
			passedOver = err
			continue
		}
		return shell{path: path, name: strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".exe"), passedOver: passedOver}, nil
	}
	return shell{}, errNoShell.With("name", candidates[0])
}

// Describe returns the shell that a value of the shell setting leads to. The
// error says why there is none, or why it is not the one that would be expected.
func Describe(setting string) (path string, err error) {
	sh, err := identifyShell(setting)
	return sh.path, cmp.Or(err, sh.passedOver)
}
