// Package secretstest gives a test a keyring of its own: the real GNOME
// Keyring, on a private session bus, in a private home folder. The keyring of
// whoever runs the test is never touched.
//
// Each function points DBUS_SESSION_BUS_ADDRESS at its bus until the test ends,
// for this process and its children, so the test cannot be parallel. Where the
// programs are missing, and on other systems than Linux, the test is skipped.
package secretstest

import (
	"bufio"
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
)

// The bus knows of no service that it could start, such as a password dialog.
const busConfig = `<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>`

// The session lasts until its stdin closes, so it ends even with a killed test.
const (
	emptySession   = `echo "$DBUS_SESSION_BUS_ADDRESS"; read -r _`
	keyringSession = `printf password | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
` + emptySession + `; kill $!; wait`
)

// Start runs an unlocked, empty keyring.
func Start(t testing.TB) {
	t.Helper()
	need(t, "gnome-keyring-daemon")
	bus := startSession(t, keyringSession)
	const login = "/org/freedesktop/secrets/collection/login"
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		locked, err := bus.Object("org.freedesktop.secrets", login).GetProperty("org.freedesktop.Secret.Collection.Locked")
		if err == nil && locked.Value() == false {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the keyring did not open: locked %v, error %v", locked, err)
		}
	}
}

// StartWithoutKeyring runs a session that has no keyring, like a server's.
func StartWithoutKeyring(t testing.TB) {
	t.Helper()
	startSession(t, emptySession)
}

func startSession(t testing.TB, script string) *dbus.Conn {
	t.Helper()
	need(t, "dbus-run-session")
	home := t.TempDir()
	config := filepath.Join(home, "bus.conf")
	if err := os.WriteFile(config, []byte(busConfig), 0o600); err != nil {
		t.Fatal(err)
	}

	cmd := exec.CommandContext(context.WithoutCancel(t.Context()), "dbus-run-session", "--config-file", config, "--", "sh", "-c", script) //nolint:gosec // The scripts are constants.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "XDG_RUNTIME_DIR=" + home}
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	stdin, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("the session bus said: %s", &complaints)
		}
	})

	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("the session bus did not start: %v", err)
	}
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", strings.TrimSpace(address))
	return sharedBus(t)
}

// sharedBus opens the one connection that the whole process shares, the keyring
// library included, after closing any that it had to another bus.
func sharedBus(t testing.TB) *dbus.Conn {
	t.Helper()
	if earlier, err := dbus.SessionBus(); err == nil {
		_ = earlier.Close()
	}
	bus, err := dbus.SessionBus()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = bus.Close() })
	return bus
}

func need(t testing.TB, program string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can give a test a private keyring")
	}
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not installed", program)
	}
}
