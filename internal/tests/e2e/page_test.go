//go:build e2e && linux

package e2e

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

//go:embed testdata/probe.js
var probe string

// A screen is the hands and eyes of whoever uses a page.
type screen interface {
	clickAt(x, y int)
	// press takes a key as xdotool names it, such as "ctrl+Return".
	press(key string)
	typeText(text string)
	resize(width, height int)
	capture(path string)
}

// A page is the frontend, in the window or in a browser.
type page struct {
	*devtools
	screen
}

func newPage(d *devtools, s screen) *page {
	d.t.Helper()
	p := &page{devtools: d, screen: s}
	p.until(`!!document.querySelector("main")`)
	p.eval(probe, nil)
	return p
}

func (p *page) holds(condition string) (held bool) {
	p.t.Helper()
	p.eval("!!("+condition+")", &held)
	return held
}

// waitFor is eventually, and on failure also logs what the page says.
func (p *page) waitFor(what string, happened func() bool) {
	p.t.Helper()
	inVain := true
	defer func() {
		if inVain {
			var text string
			p.eval(`document.body?.innerText + JSON.stringify(window.probe?.errors)`, &text)
			p.t.Logf("the page says: %.2500s", strings.Join(strings.Fields(text), " "))
		}
	}()
	eventually(p.t, what, happened)
	inVain = false
}

func (p *page) until(condition string) {
	p.t.Helper()
	p.waitFor(condition, func() bool { return p.holds(condition) })
}

// see waits until the page shows each of the texts.
func (p *page) see(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		p.until(fmt.Sprintf("probe.text().includes(%s)", toJSON(text)))
	}
}

// seeNo waits until the page no longer shows the text.
func (p *page) seeNo(text string) {
	p.t.Helper()
	p.until(fmt.Sprintf("!probe.text().includes(%s)", toJSON(text)))
}

// click clicks the control with this label, once it can be and has come to rest.
func (p *page) click(label string) {
	p.t.Helper()
	p.clickIn("", label)
}

// clickIn is click, within the group of this name.
func (p *page) clickIn(group, label string) {
	p.t.Helper()
	var at, before *[2]int
	locate := func() bool {
		before, at = at, nil
		p.eval(fmt.Sprintf("probe.locate(%s, %s)", toJSON(label), toJSON(group)), &at)
		return at != nil && before != nil && *at == *before
	}
	p.waitFor("a control labelled "+label, locate)
	p.eval("probe.clicks = 0", nil)
	p.clickAt(at[0], at[1])
	// On a busy machine the display can lose a click. One that never reached the page is made once more.
	again := time.Now().Add(patience / 2)
	p.waitFor("the click on "+label, func() bool {
		arrived := p.holds("probe.clicks")
		if !arrived && time.Now().After(again) && locate() {
			p.clickAt(at[0], at[1])
			again = again.Add(patience)
		}
		return arrived
	})
}

// fill replaces the text of the field with this label.
func (p *page) fill(label, text string) {
	p.t.Helper()
	p.click(label)
	p.until(`document.activeElement.matches("input, textarea")`)
	p.eval(`document.activeElement.select()`, nil)
	p.typeText(text)
	p.until("document.activeElement.value === " + toJSON(text))
}

// await evaluates a promise, and decodes its value into result unless that is nil.
func (p *page) await(promise string, result any) {
	p.t.Helper()
	p.eval("probe.settle("+promise+")", nil)
	p.settled(result)
}

func (p *page) settled(result any) {
	p.t.Helper()
	var outcome struct {
		Value json.RawMessage `json:"value"`
		Error string          `json:"error"`
	}
	p.until("probe.outcome")
	if p.eval("probe.outcome", &outcome); outcome.Error != "" {
		p.t.Fatal(outcome.Error)
	}
	if result != nil {
		check(p.t, json.Unmarshal(outcome.Value, result))
	}
}
