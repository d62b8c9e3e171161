package federation

import (
	"context"
	"slices"
	"time"
)

// Offer returns the servers that exist now, for a new code or grant: their
// names, and the pins that [Pool.Tools] takes. A pin stands for a server as it
// is configured, or for a tool marked read-only, so no later change adds reach.
// A server's marks are left out if its whole tier is reached anyway.
func (p *Pool) Offer(reached func(tier string) bool) (servers, pins []string) {
	defer p.lock()()
	for _, s := range p.sorted() {
		servers, pins = append(servers, s.name), append(pins, s.pin)
		if !reached(s.Tier) {
			for _, tool := range names(s.ReadOnly) {
				pins = append(pins, s.pin+"/"+s.ReadOnly[tool])
			}
		}
	}
	return servers, pins
}

// Tools returns the tools of the pinned servers, as they were last listed. It never waits for one.
func (p *Pool) Tools(pins []string) (tools []Tool) {
	if len(pins) == 0 {
		return nil
	}
	defer p.lock()()
	for _, s := range p.sorted() {
		if !slices.Contains(pins, s.pin) {
			continue
		}
		for _, t := range s.tools() {
			if !slices.Contains(pins, s.pin+"/"+t.Digest) {
				t.Tier = s.Tier
			}
			tools = append(tools, t)
		}
	}
	return tools
}

// Adds reports whether the pins in next offer a tool, at a tier that is reached, that those in held do not.
func (p *Pool) Adds(held, next []string, reached func(tier string) bool) bool {
	had := map[string]bool{}
	for _, t := range p.Tools(held) {
		had[t.FullName] = reached(t.Tier)
	}
	return slices.ContainsFunc(p.Tools(next), func(t Tool) bool { return reached(t.Tier) && !had[t.FullName] })
}

// Wake starts those of the pinned servers that are not running, and asks again any that
// refused to list its tools, unless ctx has ended. It does not wait.
func (p *Pool) Wake(ctx context.Context, pins []string) {
	if len(pins) == 0 {
		return
	}
	defer p.lock()()
	for _, s := range p.servers {
		if ctx.Err() == nil && slices.Contains(pins, s.pin) && time.Since(s.failed) > retryPause {
			if l := p.connect(s); s.refusal != nil {
				l.relist()
			}
		}
	}
}
