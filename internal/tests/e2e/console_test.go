//go:build e2e && linux

package e2e

import (
	"net/http"
	"strings"
	"testing"
)

func TestConsole(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	ring, list := m.copyPackage("container/ring"), m.copyPackage("container/list")
	bridge, link := m.with("PATH=/nowhere").serve(ring.root)
	p := m.openBrowser(link)
	p.see(ring.root)

	t.Log("the page can't be framed, and its ticket leaves the address")
	response, err := http.Get(link)
	check(t, err)
	defer response.Body.Close()
	if policy := response.Header.Get("Content-Security-Policy"); !strings.Contains(policy, "frame-ancestors 'none'") {
		t.Errorf("the page is served with the policy %q", policy)
	}
	p.until(`location.hash === ""`)

	t.Log("the audit that every screen passes can fail")
	p.eval(`document.querySelector("header").insertAdjacentHTML("beforeend", "<p id=faint style='color: #777; background: #888'>faint</p>")`, nil)
	var findings []string
	if p.await(audit, &findings); len(findings) != 2 {
		t.Errorf("want faint text found in both themes, got %q", findings)
	}
	p.eval(`faint.remove()`, nil)

	t.Log("the link works once, and the language follows the system's")
	late := m.openBrowser(link, "--accept-lang=zh-CN")
	late.see("此页面尚未登录")

	t.Log("where there is no sandbox it can't be chosen, and the reason is given")
	p.click("Exec")
	p.see("The sandbox needs bubblewrap")
	p.until(`probe.control("Sandbox").control.disabled`)
	p.look("no-sandbox")

	t.Log("the keyboard reaches the tree, the edge of its pane and the tabs")
	p.eval(`probe.control("Switch folder").focus()`, nil)
	for _, key := range []string{"Tab", "Down", "Down", "Return", "Tab", "Right", "Tab", "Right", "Right"} {
		p.press(key)
	}
	p.see("Who has access")
	p.until(`document.querySelector("nav").offsetWidth === 246 && document.activeElement.matches("#tab-grants:focus-visible")`)
	p.press("ctrl+3")
	p.see("type Ring struct")
	p.press("ctrl+1")

	t.Log("a missing folder is explained, and the open one stays")
	p.click("Change…")
	p.fill("Its full path", list.root+"-gone")
	p.press("Return")
	p.see("does not exist", ring.root)
	p.click("Switch folder")
	p.click("Choose a folder…")
	p.fill("Its full path", list.root)
	p.click("Open")
	p.see("list_test.go")
	p.click("Switch folder")
	p.see("Recent", ring.root)
	p.look("switcher")

	bridge.stop()
	p.see("ArenaBridge is not answering")
}
