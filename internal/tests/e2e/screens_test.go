//go:build e2e && linux

package e2e

import (
	"regexp"
	"strings"
	"testing"

	"arenabridge/internal/host/hosttest"
)

// prose is the page's text, less what is code or a path, which no language changes.
const prose = `(() => {
	const texts = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
	while (walker.nextNode()) {
		const { parentElement, data } = walker.currentNode;
		if (!parentElement.closest("pre, code, textarea, .mono, script, style")) texts.push(data);
	}
	for (const element of document.querySelectorAll("[aria-label], [placeholder], [title]")) {
		texts.push(element.ariaLabel ?? "", element.placeholder ?? "", element.title);
	}
	return texts.join("\n");
})()`

var englishWords = regexp.MustCompile(`\b[A-Za-z][a-z]+ [a-z]+ [a-z]+\b.*`)

func TestEveryScreenIsChineseAndOutlastsAReload(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.operate("AddModel", object{"alias": "mine", "base_url": "http://" + s.machine.freeAddress(), "model": "m"}, nil)
	s.operate("AddServer", object{"name": "absent", "tier": "code", "command": []string{"no-such-program"}}, nil)
	s.operate("AddServer", object{"name": "deaf", "tier": "code", "url": "http://" + s.machine.freeAddress()}, nil)
	s.operate("AddTask", object{"text": "数逗号", "model": "mine", "tier": "ask"}, nil)
	s.operate("AddTask", object{"text": "数句号"}, nil)
	s.project.write("AGENTS.md", "# 旧规则\n") // its diff will be on the screen
	s.pairAs("远程")
	agent := s.localAgent()
	agent.Call("read_files", hosttest.Args{"files": []string{"reader.go", ".env"}})
	agent.Call("write_file", hosttest.Args{"path": "AGENTS.md", "content": "规则\u200b\n", "wait": 0})
	s.dress("zh", "light", fullWidth, fullHeight)

	const place = `[...document.querySelectorAll("main [role=tab][aria-selected=true], main .settings [aria-current=true]")].map((e) => e.innerText).join()`
	visit := func(name string, reload bool) {
		t.Helper()
		s.click(name)
		s.until(place + `.startsWith(` + toJSON(name) + `)`)
		if reload {
			s.reloadPage()
			s.until(place + `.startsWith(` + toJSON(name) + `)`)
		}
		s.await("new Promise((loaded) => setTimeout(loaded, 300))", nil)
		var text string
		s.eval(prose, &text)
		if found := englishWords.FindAllString(regexp.MustCompile("`[^`]*`").ReplaceAllString(text, ""), -1); found != nil {
			t.Errorf("%s holds the English %q, want none", name, found)
		}
		s.look("screen-" + name)
		s.dress("zh", "light", fullWidth, fullHeight)
	}
	labels := func(selector string) (names []string) {
		s.eval(`[...document.querySelectorAll(`+toJSON(selector)+`)].map((e) => e.firstChild.textContent.trim())`, &names)
		if len(names) < 7 {
			t.Fatalf("%s finds %s, want every screen", selector, strings.Join(names, ", "))
		}
		return names
	}
	for _, tab := range labels("main [role=tab]") {
		visit(tab, true)
	}
	s.click("设置")
	s.see("通用")
	for i, section := range labels("main .settings > ul button") {
		visit(section, i == 1)
	}
}
