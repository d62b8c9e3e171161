//go:build e2e && linux

package e2e

import (
	"flag"
	"testing"
)

var inWindow = flag.Bool("window", false, "play the console's scenes in the window instead")

// A scene is an operator at the console, with a project open.
type scene struct {
	*page
	machine *machine
	project project
}

func newScene(t testing.TB) *scene {
	m := newMachine(t)
	if *inWindow {
		m = newDesktop(t)
	}
	m.useEdge()
	s := &scene{machine: m, project: m.copyPackage("encoding/csv")}
	s.project.write(".env", "PASSWORD=hunter2\n")
	s.project.write("AGENTS.md", "# Rules\n\nRun the tests.\n")
	s.project.write("docs/guide/reading.md", "# Reading\n")
	if *inWindow {
		s.page = m.openWindow("open", s.project.root).page
	} else {
		_, s.page = m.openConsole(s.project.root)
	}
	s.see(s.project.root)
	return s
}

// connect makes the choices on the first screen, and pairs an agent.
func (p *page) connect(choices ...string) *agent {
	p.t.Helper()
	for _, choice := range choices {
		p.click(choice)
	}
	p.click("Connect")
	p.click("I understand, connect")
	return p.pair(p.prompt())
}

func (p *page) prompt() (prompt string) {
	p.t.Helper()
	p.see("Now invite your agent")
	p.eval(`document.querySelector("textarea[readonly]").value`, &prompt)
	return prompt
}

// confirm clicks a button, and then the one that goes ahead in the dialog that it opens.
func (p *page) confirm(button, verb string) {
	p.t.Helper()
	p.click(button)
	p.until(`document.querySelector("dialog[open]")`)
	p.click(verb)
	p.closed()
}

// closed waits until no dialog is open.
func (p *page) closed() {
	p.t.Helper()
	p.until(`!document.querySelector("dialog[open]")`)
}

// choose picks an option of the list with this label. The list that drops down is the system's, not the page's.
func (p *page) choose(label, value string) {
	p.t.Helper()
	p.eval(`{
		const control = probe.control(`+toJSON(label)+`), list = control.control ?? control;
		list.value = `+toJSON(value)+`;
		list.dispatchEvent(new Event("change", { bubbles: true }));
	}`, nil)
}
