//go:build e2e && linux

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A bus with no services to start: a desktop portal would take over the dialogs.
const busConfig = `<busconfig><type>session</type><listen>unix:dir=%s</listen>
<policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy></busconfig>`

// newDesktop returns a machine with a display, a window manager and a session bus of its own.
func newDesktop(t testing.TB) *machine { return newDesktopOf(t, "1600x1000") }

func newDesktopOf(t testing.TB, screen string) *machine {
	m := newMachine(t)
	display := m.start("Xvfb", "-displayfd", "1", "-screen", "0", screen+"x24", "-nolisten", "tcp", "-noreset").line()
	config := filepath.Join(m.home, "bus.conf")
	check(t, os.WriteFile(config, fmt.Appendf(nil, busConfig, m.home), 0o600))
	bus := m.start("dbus-daemon", "--config-file", config, "--nofork", "--print-address").line()
	m.env = append(m.env, "DISPLAY=:"+display, "DBUS_SESSION_BUS_ADDRESS="+bus)
	m.start("openbox")
	eventually(t, "the window manager", func() bool { return m.command("wmctrl", "-m").Run() == nil })
	return m
}

// findWindow waits for a window with this in its title, and returns its id.
func (m *machine) findWindow(title string) (id string) {
	m.t.Helper()
	eventually(m.t, "a window titled "+title, func() bool {
		id = m.windowTitled(title)
		return id != ""
	})
	return id
}

func (m *machine) windowTitled(title string) string {
	listed, _ := m.command("wmctrl", "-l").Output() // fails while there is no window
	for line := range strings.Lines(string(listed)) {
		if strings.Contains(line, title) {
			return strings.Fields(line)[0]
		}
	}
	return ""
}

// answerDialog types a path into the native file dialog with this title.
func (m *machine) answerDialog(title, path string) {
	m.t.Helper()
	m.run("xdotool", "windowactivate", "--sync", m.findWindow(title))
	// GTK drops keys until the field is shown, so select what arrived and read it back.
	eventually(m.t, "the dialog to hold "+path, func() bool {
		m.run("xdotool", "key", "alt+Home", "ctrl+l", "sleep", "0.3", "key", "ctrl+a")
		m.run("xdotool", "type", path)
		m.run("xdotool", "key", "ctrl+a", "sleep", "0.3")
		typed, _ := m.command("xclip", "-out", "-selection", "primary").Output() // fails while nothing is selected
		return strings.TrimSuffix(string(typed), "/") == path
	})
	// GTK drops a Return that comes while it is still completing the name.
	eventually(m.t, "the dialog to close", func() bool {
		if m.windowTitled(title) == "" {
			return true
		}
		m.run("xdotool", "sleep", "0.3", "key", "Return", "sleep", "0.5")
		return false
	})
}

func (m *machine) clipboard() string { return m.run("xclip", "-out", "-selection", "clipboard") }

// A window is the running app on a desktop.
type window struct {
	*page
	app *process
	x11 x11
}

// openWindow starts the app, and returns once its page has loaded.
func (m *machine) openWindow(args ...string) *window {
	m.t.Helper()
	inspector := m.freeAddress()
	app := m.with("WEBKIT_INSPECTOR_HTTP_SERVER="+inspector).start(binary, args...)
	var socket []byte
	eventually(m.t, "the inspector", func() bool {
		response, err := http.Get("http://" + inspector)
		if err != nil {
			return false
		}
		defer response.Body.Close()
		index, _ := io.ReadAll(response.Body)
		socket = regexp.MustCompile(`/socket/\d+/\d+/WebPage`).Find(index)
		return socket != nil
	})
	tools := dialDevtools(m.t, "ws://"+inspector+string(socket))
	tools.awaitTarget()
	screen := x11{m, m.findWindow("ArenaBridge")}
	return &window{page: newPage(tools, screen), app: app, x11: screen}
}

// with returns the machine with one more variable in its environment.
func (m *machine) with(variable string) *machine {
	return &machine{t: m.t, home: m.home, env: append(slices.Clone(m.env), variable)}
}

// close clicks the window's own close button, as it were.
func (w *window) close() { w.x11.run("wmctrl", "-i", "-c", w.x11.id) }

// x11 is the screen of one window.
type x11 struct {
	*machine
	id string
}

func (x x11) clickAt(left, top int) {
	x.run("xdotool", "mousemove", "--window", x.id, strconv.Itoa(left), strconv.Itoa(top), "click", "1")
}

func (x x11) press(key string)     { x.run("xdotool", "key", key) }
func (x x11) typeText(text string) { x.run("xdotool", "type", "--", text) }
func (x x11) capture(path string)  { x.run("import", "-window", x.id, "-strip", path) }

func (x x11) resize(width, height int) {
	x.run("xdotool", "windowsize", x.id, strconv.Itoa(width), strconv.Itoa(height))
}
