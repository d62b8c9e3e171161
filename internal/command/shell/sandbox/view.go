package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"arenabridge/internal/platform/proc"
)

// cacheDir is where the private cache appears. Nothing is mounted below it,
// because bubblewrap would follow links that an earlier command left there.
const cacheDir = "/var/cache/sandbox"

// systemPaths are the patterns of what programs need from the system. /etc as
// a whole holds credentials, such as those of package registries.
var systemPaths = strings.Fields(`
	/usr /bin /sbin /lib /lib32 /lib64 /nix/store /gnu/store
	/etc/alternatives /etc/ld.so.cache /etc/ld-musl-* /etc/passwd /etc/group /etc/hosts /etc/nsswitch.conf
	/etc/localtime /etc/os-release /etc/debian_version /etc/services /etc/protocols /etc/mime.types /etc/fonts
	/etc/ssl/certs /etc/ssl/openssl.cnf /etc/ca-certificates/extracted /etc/pki/ca-trust /etc/pki/tls/certs /etc/crypto-policies
	/etc/java* /etc/maven/m2.conf /etc/maven/logging /etc/php /etc/R
	/etc/chromium /etc/chromium.d /opt/google/chrome`)

// A view is the file system around the workspace.
type view struct {
	root, state, home string
	private           []string // folders that nothing shown may hold
	mounts            []mount
}

type mount struct {
	flag   string
	source string // "" for a new file system
	path   string
}

func newView(root, state string, env []string) *view {
	v := &view{root: root, state: resolve(state), home: resolve(proc.Getenv(env, "HOME"))}
	if v.home == "" || v.home == "/" {
		v.home = "/home/sandbox"
	}
	// A read-only mount doesn't stop a connection to a socket in it.
	v.private = []string{v.home, "/tmp/.X11-unix", "/run/dbus", "/run/user", "/var/tmp", "/proc", "/dev", resolve(proc.Getenv(env, "XDG_RUNTIME_DIR"))}
	if home := proc.Getenv(env, "HOME"); filepath.IsAbs(home) && resolve(home) == v.home {
		v.link(filepath.Clean(home), v.home)
	}
	return v
}

// resolve returns path with no links in it, or "" if there is no such thing.
func resolve(path string) string {
	if !filepath.IsAbs(path) {
		return ""
	}
	resolved, _ := filepath.EvalSymlinks(path)
	return resolved
}

// resolveOutside is like resolve, but won't be led out by a link in the
// workspace, which a command could have aimed at anything.
func (v *view) resolveOutside(path string) string {
	resolved := resolve(path)
	if resolved == path || resolved == "" || within(v.root, resolved) {
		return resolved
	}
	at, rest := "/", strings.Split(path, "/")
	for steps := 0; len(rest) > 0; steps++ {
		next := filepath.Join(at, rest[0])
		if rest = rest[1:]; within(v.root, next) || steps > 1000 {
			return ""
		}
		target, err := os.Readlink(next)
		if err != nil {
			at = next
			continue
		}
		if rest = append(strings.Split(target, "/"), rest...); filepath.IsAbs(target) {
			at = "/"
		}
	}
	return at
}

func (v *view) showSystem(cache string) {
	v.mounts = append(v.mounts,
		mount{"--proc", "", "/proc"}, mount{"--dev", "", "/dev"},
		mount{"--tmpfs", "", "/tmp"}, mount{"--tmpfs", "", "/var/tmp"}, mount{"--tmpfs", "", v.home},
		mount{"--bind", cache, cacheDir})
	for _, pattern := range systemPaths {
		paths, _ := filepath.Glob(pattern) // the patterns are well formed
		for _, path := range paths {
			if resolved := resolve(path); resolved != "" && v.shows(resolved) {
				v.link(path, resolved)
			} else if resolved != "" {
				v.mounts = append(v.mounts, mount{"--ro-bind", resolved, path})
			}
		}
	}
}

// show adds a folder, read-only, unless that would break a promise.
func (v *view) show(path string) error {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(v.home, rest)
	}
	path = filepath.Clean(path)
	if within(v.root, path) {
		return nil // it is there already
	}
	resolved := v.resolveOutside(path)
	switch {
	case resolved == "":
		return errNoSuchFolder
	case within(v.state, resolved):
		return errInState
	case slices.ContainsFunc(v.private, func(private string) bool { return within(resolved, private) }):
		return errHoldsHome
	case !v.shows(resolved):
		v.mounts = append(v.mounts, mount{"--ro-bind", resolved, resolved})
	}
	v.link(path, resolved)
	return nil
}

// link makes path lead to target, as it does outside.
func (v *view) link(path, target string) {
	if path != target {
		v.mounts = append(v.mounts, mount{"--symlink", target, path})
	}
}

// shows reports whether path is visible as it is outside.
func (v *view) shows(path string) bool {
	return within(v.root, path) || v.nearest(path, func(m mount) bool { return m.flag != "--symlink" }).flag == "--ro-bind"
}

// nearest returns the deepest of the chosen mounts that holds path.
func (v *view) nearest(path string, chosen func(mount) bool) (found mount) {
	for _, m := range v.mounts {
		if len(m.path) > len(found.path) && within(m.path, path) && chosen(m) {
			found = m
		}
	}
	return found
}

// args returns the mounts, each after those above it.
func (v *view) args() []string {
	mounts := slices.Clone(v.mounts)
	if v.state != "" && !within(v.root, v.state) && v.shows(v.state) {
		mounts = append(mounts, mount{"--tmpfs", "", v.state})
	}
	slices.SortFunc(mounts, func(a, b mount) int { return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.flag, b.flag)) })
	var args []string
	for _, m := range slices.Compact(mounts) {
		// Below a real folder or another link, a link is there already.
		above := v.nearest(m.path, func(other mount) bool { return other != m })
		if m.flag == "--symlink" && above.source != "" {
			continue
		}
		args = append(args, m.flag)
		if m.source != "" {
			args = append(args, m.source)
		}
		args = append(args, m.path)
	}
	return args
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
