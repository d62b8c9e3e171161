//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

// serve starts a bridge with no window, and returns the link to its console.
func (m *machine) serve(workspace string) (*process, string) {
	m.t.Helper()
	bridge := m.start(binary, "serve", "--json", "--workspace", workspace, "--api-port", "0", "--mcp-port", "0", "--admin-port", "0")
	var ready struct {
		Console string `json:"console_url"`
	}
	check(m.t, json.Unmarshal([]byte(bridge.line()), &ready))
	return bridge, ready.Console
}

// openConsole serves a folder, and opens its console in a browser.
func (m *machine) openConsole(workspace string) (*process, *page) {
	m.t.Helper()
	bridge, link := m.serve(workspace)
	return bridge, m.openBrowser(link)
}

// openBrowser opens a page in a new Chromium, which can reach this machine only.
func (m *machine) openBrowser(url string, flags ...string) *page {
	m.t.Helper()
	profile, err := os.MkdirTemp(m.home, "chromium")
	check(m.t, err)
	m.start("chromium", append(flags, "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--no-proxy-server", "--password-store=basic",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE *.localhost",
		"--remote-debugging-port=0", "--user-data-dir="+profile, "about:blank")...)

	var socket string
	eventually(m.t, "Chromium", func() bool {
		active, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		port, _, written := strings.Cut(string(active), "\n")
		if !written {
			return false
		}
		response, err := http.Get("http://127.0.0.1:" + port + "/json")
		check(m.t, err)
		defer response.Body.Close()
		var targets []struct{ Type, WebSocketDebuggerURL string }
		check(m.t, json.NewDecoder(response.Body).Decode(&targets))
		for _, target := range targets {
			if target.Type == "page" {
				socket = target.WebSocketDebuggerURL
			}
		}
		return socket != ""
	})
	browser := chromium{dialDevtools(m.t, socket)}
	browser.resize(fullWidth, fullHeight)
	browser.call("Emulation.setFocusEmulationEnabled", object{"enabled": true}, nil)
	browser.call("Browser.setDownloadBehavior", object{"behavior": "allow", "downloadPath": m.home}, nil)
	browser.call("Page.navigate", object{"url": url}, nil)
	p := newPage(browser.devtools, browser)
	p.loadAxe()
	return p
}

// chromium is the screen of a browser tab.
type chromium struct{ *devtools }

func (c chromium) clickAt(x, y int) {
	c.call("Input.dispatchMouseEvent", object{"type": "mouseMoved", "x": x, "y": y}, nil)
	for _, step := range []string{"mousePressed", "mouseReleased"} {
		c.call("Input.dispatchMouseEvent", object{"type": step, "x": x, "y": y, "button": "left", "clickCount": 1}, nil)
	}
}

var browserKeys = map[string]object{
	"Return": {"key": "Enter", "windowsVirtualKeyCode": 13, "text": "\r"},
	"Escape": {"key": "Escape", "windowsVirtualKeyCode": 27},
	"Tab":    {"key": "Tab", "windowsVirtualKeyCode": 9},
	"Right":  {"key": "ArrowRight", "windowsVirtualKeyCode": 39},
	"Down":   {"key": "ArrowDown", "windowsVirtualKeyCode": 40},
}

func (c chromium) press(key string) {
	key, control := strings.CutPrefix(key, "ctrl+")
	for _, step := range []string{"keyDown", "keyUp"} {
		event := object{"type": step, "key": key, "text": key}
		if named, ok := browserKeys[key]; ok {
			event["key"], event["windowsVirtualKeyCode"] = named["key"], named["windowsVirtualKeyCode"]
			event["text"], _ = named["text"].(string)
		}
		if control {
			event["modifiers"], event["text"] = 2, ""
		}
		c.call("Input.dispatchKeyEvent", event, nil)
	}
}

func (c chromium) typeText(text string) { c.call("Input.insertText", object{"text": text}, nil) }

func (c chromium) resize(width, height int) {
	c.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
}

func (c chromium) capture(path string) {
	var shot struct{ Data []byte }
	c.call("Page.captureScreenshot", object{}, &shot)
	check(c.t, os.WriteFile(path, shot.Data, 0o644))
}
