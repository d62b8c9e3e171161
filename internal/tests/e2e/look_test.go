//go:build e2e && linux

package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

var gallery = flag.String("gallery", "", "a `folder` for pictures of every screen, in each language, theme and size")

const (
	fullWidth, fullHeight   = 1360, 860
	leastWidth, leastHeight = 1024, 640
)

// settle is how long the stand-in edge makes a new address wait: long enough to see the step.
const settle = 3 * time.Second

// audit gives axe-core's serious findings in both themes.
const audit = `(async () => {
	const root = document.documentElement, theme = root.dataset.theme, found = [];
	for (root.dataset.theme of ['light', 'dark']) {
		const { violations } = await axe.run(document, { resultTypes: ['violations'] });
		for (const { id, impact, nodes } of violations)
			if (impact === 'serious' || impact === 'critical') found.push(id + ': ' + nodes[0].html + nodes[0].failureSummary);
	}
	root.dataset.theme = theme;
	return found;
})()`

// spilling gives what is too wide for its place: the page, the tabs, a pane or a dialog.
const spilling = `[...document.querySelectorAll("body, [role=tablist], main .scroll, dialog .body")]
	.filter(box => box.scrollWidth > box.clientWidth).map(box => "too narrow for its content: " + box.cloneNode().outerHTML)`

func (p *page) loadAxe() {
	p.t.Helper()
	axe, err := os.ReadFile("../../../frontend/node_modules/axe-core/axe.min.js")
	check(p.t, err)
	// WebKit's inspector hangs up on a message over 128 KB.
	p.eval("probe.axe = ''", nil)
	for piece := range slices.Chunk([]rune(string(axe)), 32<<10) {
		p.eval("void (probe.axe += "+toJSON(string(piece))+")", nil)
	}
	p.eval("void window.eval(probe.axe)", nil)
	if !p.holds("window.axe") {
		p.t.Fatal("axe-core did not load")
	}
}

// look checks the screen as it stands: no script has failed, nothing spills
// sideways, and axe-core, if it is loaded, finds nothing serious.
func (p *page) look(name string) {
	p.t.Helper()
	var problems []string
	p.eval("probe.errors.splice(0).concat("+spilling+")", &problems)
	if p.holds("window.axe") {
		var findings []string
		p.await(audit, &findings)
		problems = append(problems, findings...)
	}
	for _, problem := range problems {
		p.t.Errorf("%s: %s", name, problem)
	}
	if *gallery == "" {
		return
	}
	for _, variant := range []struct {
		language, theme string
		width, height   int
	}{
		{"zh", "dark", fullWidth, fullHeight},
		{"zh", "light", leastWidth, leastHeight},
		{"en", "dark", leastWidth, leastHeight},
		{"en", "light", fullWidth, fullHeight},
	} {
		p.dress(variant.language, variant.theme, variant.width, variant.height)
		p.capture(filepath.Join(*gallery, fmt.Sprintf("%s.%s-%s.png", name, variant.language, variant.theme)))
	}
}

// dress sets the language, theme and size, and waits until they are painted.
func (p *page) dress(language, theme string, width, height int) {
	p.t.Helper()
	p.resize(width, height)
	p.setSettings(object{"language": language, "theme": theme})
	p.until(fmt.Sprintf(`document.documentElement.matches("[lang^=%s][data-theme=%s]") && innerWidth === %d`, language, theme, width))
	p.await("probe.frame().then(probe.frame).then(probe.frame)", nil)
}

// setSettings changes some settings behind the page's back.
func (p *page) setSettings(changes object) {
	p.t.Helper()
	p.await(`probe.call("Settings").then(({values}) => probe.call("EditSettings", {from: values, to: {...values, ...`+toJSON(changes)+`}}))`, nil)
}
