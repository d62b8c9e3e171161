package host

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"arenabridge/internal/access"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/settings"
)

// StateVariable names the state folder, unless a flag does.
const StateVariable = "ARENABRIDGE_STATE"

const (
	lockName = "lock"
	urlsName = "listeners.json"
)

var (
	errStateDir = fault.Define(fault.Unavailable, "host.state_dir",
		"The state folder {path} can't be used: {cause}.", "Check its permissions, or name another with --state.")
	// ErrRunning says that another process has the state folder.
	ErrRunning = fault.Define(fault.Conflict, "host.running",
		"Another ArenaBridge is already running on the state folder {path}.", "Use that one, close it, or name another folder with --state.")
	// ErrNotRunning says that no process has the state folder.
	ErrNotRunning = fault.Define(fault.Unavailable, "host.not_running",
		"ArenaBridge is not running (state folder: {path}).", "Open its window, or run `arenabridge serve --workspace DIR`.")
)

// StateDir returns the absolute path of the state folder: the one given, else the
// environment's, else a portable copy's own, else one in the user's local, non-roaming data folder.
func StateDir(given string) (string, error) {
	if dir := cmp.Or(given, os.Getenv(StateVariable)); dir != "" {
		return filepath.Abs(dir)
	}
	if dir, ok := portableStateDir(); ok {
		return dir, nil
	}
	var base string
	var err error
	switch runtime.GOOS {
	case "windows":
		base, err = os.UserCacheDir() // %LocalAppData%
	case "darwin":
		base, err = os.UserConfigDir() // Application Support
	default:
		if base = os.Getenv("XDG_DATA_HOME"); !filepath.IsAbs(base) {
			base, err = os.UserHomeDir()
			base = filepath.Join(base, ".local", "share")
		}
	}
	if err != nil {
		return "", errStateDir.With("path", "").Because(err)
	}
	return filepath.Join(base, "arenabridge"), nil
}

func tokenPath(stateDir string, kind access.TokenKind) string {
	return filepath.Join(stateDir, string(kind)+".token")
}

// lockState takes the folder with a lock that the system releases if we crash.
func lockState(dir string) (*flock.Flock, error) {
	if err := settings.MakePrivateDir(dir); err != nil {
		return nil, errStateDir.With("path", dir).Because(err)
	}
	// Locate holds the lock for an instant when it looks, so one refusal proves nothing.
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	lock := flock.New(filepath.Join(dir, lockName))
	if locked, err := lock.TryLockContext(ctx, 10*time.Millisecond); !locked && ctx.Err() != nil {
		return nil, ErrRunning.With("path", dir)
	} else if !locked {
		return nil, errStateDir.With("path", dir).Because(err)
	}
	_ = os.Remove(filepath.Join(dir, urlsName)) // if a crash left it, those ports are no longer ours
	return lock, nil
}

func releaseState(dir string, lock *flock.Flock) {
	_ = os.Remove(filepath.Join(dir, urlsName)) // Locate ignores it once the lock is free
	_ = lock.Unlock()
}

func publishURLs(dir string, urls URLs) error {
	data, err := json.Marshal(urls, jsonform.Stable)
	if err == nil {
		err = settings.WriteFile(filepath.Join(dir, urlsName), data)
	}
	if err != nil {
		return errStateDir.With("path", dir).Because(err)
	}
	return nil
}

// Locate finds the host that is running on a state folder, and its admin
// token. It asks the lock first, so that the token is never sent to a port
// that a dead host has left to another program.
func Locate(dir string) (urls URLs, adminToken string, err error) {
	lock := flock.New(filepath.Join(dir, lockName), flock.SetFlag(os.O_RDONLY))
	if free, err := lock.TryRLock(); free || err != nil {
		_ = lock.Unlock()
		return URLs{}, "", ErrNotRunning.With("path", dir)
	}
	data, err := os.ReadFile(filepath.Join(dir, urlsName))
	if err != nil || json.Unmarshal(data, &urls, jsonform.Tolerant) != nil {
		return URLs{}, "", ErrNotRunning.With("path", dir) // it is only starting
	}
	adminToken, err = access.ReadToken(access.TokenAdmin, tokenPath(dir, access.TokenAdmin))
	return urls, adminToken, err
}
