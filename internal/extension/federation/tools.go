package federation

import (
	"context"
	"encoding/json/v2"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/settings"
)

const (
	maxTools      = 200
	maxDefinition = 32 << 10
	maxToolName   = 59 // some clients refuse longer ones
)

// A Definition is what a server says of a tool.
type Definition struct {
	Name        string `json:"name"`      // the server's own
	FullName    string `json:"full_name"` // SERVER__TOOL, as agents call it
	Description string `json:"description"`
	Schema      string `json:"schema"` // JSON
	Digest      string `json:"digest"` // of the three that the server gives
}

// A Tool is a definition, and what the operator has chosen for it.
type Tool struct {
	Definition
	Server      string `json:"server"`
	Tier        string `json:"tier"` // the lowest that is offered it
	ReadOnly    bool   `json:"read_only"`
	AlwaysAllow bool   `json:"always_allow"`
	Lapsed      bool   `json:"lapsed"` // it has changed since one of those was chosen

	pin string // its server's
}

// A Mark is what the operator has chosen for a tool that is no longer listed. It holds again if the tool comes back unchanged.
type Mark struct {
	Tool        string `json:"tool"`
	ReadOnly    bool   `json:"read_only"`
	AlwaysAllow bool   `json:"always_allow"`
}

// A listing is the tools that a server last listed.
type listing struct {
	Definitions []Definition   `json:"tools"`
	Warnings    []*fault.Error `json:"warnings"`
}

func (s *server) tools() []Tool {
	tools := []Tool{}
	for _, d := range s.Definitions {
		readOnly, allowed := s.ReadOnly[d.Name], s.AlwaysAllow[d.Name]
		t := Tool{Definition: d, Server: s.name, Tier: s.Tier, ReadOnly: readOnly == d.Digest, AlwaysAllow: allowed == d.Digest, pin: s.pin}
		t.Lapsed = readOnly != "" && !t.ReadOnly || allowed != "" && !t.AlwaysAllow
		if t.ReadOnly {
			t.Tier = "ask"
		}
		tools = append(tools, t)
	}
	return tools
}

func (s *server) unlisted() []Mark {
	marks, marked := []Mark{}, slices.Concat(names(s.ReadOnly), names(s.AlwaysAllow))
	slices.Sort(marked)
	for _, name := range slices.Compact(marked) {
		if !slices.ContainsFunc(s.Definitions, func(d Definition) bool { return d.Name == name }) {
			marks = append(marks, Mark{Tool: name, ReadOnly: s.ReadOnly[name] != "", AlwaysAllow: s.AlwaysAllow[name] != ""})
		}
	}
	return marks
}

// list asks a server for its tools, and keeps the answer. If it refuses, the error is errList, and the last answer stands.
func (p *Pool) list(ctx context.Context, s *server, l *link) error {
	var next listing
	var request mcp.ListToolsRequest
	m, cursors := l.log.masking(), map[mcp.Cursor]bool{"": true}
	met := map[string]bool{} // the names on earlier pages
	for pages, seen := 1, 0; ; pages++ {
		var malformed []string
		page, err := l.client.ListToolsByPage(context.WithValue(ctx, malformedKey{}, &malformed), request)
		if refusal, refused := errors.AsType[listRefusal](err); refused {
			return p.refused(s, errList.With("name", s.name).Because(fault.Retold(refusal, l.safe(refusal))))
		} else if err != nil {
			return err
		}
		if page.NextCursor != "" && cursors[page.NextCursor] { // what it gives again must not count twice
			malformed = slices.DeleteFunc(malformed, func(name string) bool { return met[name] })
			page.Tools = slices.DeleteFunc(page.Tools, func(tool mcp.Tool) bool { return met[tool.Name] })
		}
		for _, name := range malformed {
			met[name] = true
			next.Warnings = append(next.Warnings, errToolMalformed.With("tool", charset.Clip(m.hide(name), 80, "…")))
		}
		for _, tool := range page.Tools[:min(len(page.Tools), maxTools-seen)] {
			met[tool.Name] = true
			next.add(s.name, tool, m)
		}
		if seen += len(page.Tools) + len(malformed); seen > maxTools || pages > maxTools {
			next.Warnings = append(next.Warnings, errTooManyTools.With("max", maxTools))
			break
		}
		if cursors[page.NextCursor] { // there is none, or the server goes round in a circle
			break
		}
		request.Params.Cursor, cursors[page.NextCursor] = page.NextCursor, true
	}
	p.keep(s, next)
	return nil
}

// refused keeps the reason why a server gave no list, until it gives one.
func (p *Pool) refused(s *server, why *fault.Error) error {
	p.mu.Lock()
	s.refusal, s.failed = why, time.Now()
	p.mu.Unlock()
	p.config.Changes.Publish(Topic)
	return why
}

var unfitInName = regexp.MustCompile(`[^\w-]`)

func (l *listing) add(server string, tool mcp.Tool, m *mask) {
	if tool.InputSchema.Type == "" && tool.InputSchema.Types == nil {
		tool.InputSchema.Type = "object"
	}
	schema, err := json.Marshal(tool.InputSchema, jsonform.Stable)
	var offered []byte
	if err == nil {
		offered, err = offeredSchema(schema, m)
	}
	var unordered any
	_ = json.Unmarshal(schema, &unordered, jsonform.Tolerant) // one that could not be marshalled is refused below
	identity := digest(tool.Name, tool.Description, unordered)
	if slices.ContainsFunc(l.Definitions, func(d Definition) bool { return d.Digest == identity }) {
		return // on a page that was given twice
	}
	isObject := tool.InputSchema.Type == "object" || slices.Contains(tool.InputSchema.Types, "object")
	if err != nil || !isObject || len(tool.Name)+len(tool.Description)+len(schema) > maxDefinition ||
		slices.ContainsFunc(l.Definitions, func(d Definition) bool { return d.Name == tool.Name }) {
		l.Warnings = append(l.Warnings, errToolSkipped.With("tool", charset.Clip(m.hide(tool.Name), 80, "…")))
		return
	}
	d := Definition{
		Name: tool.Name, FullName: server + "__" + unfitInName.ReplaceAllString(tool.Name, "_"),
		Description: m.hide(tool.Description), Schema: string(offered), Digest: identity,
	}
	if len(d.FullName) > maxToolName || slices.ContainsFunc(l.Definitions, func(other Definition) bool { return other.FullName == d.FullName }) {
		d.FullName = charset.Clip(d.FullName, maxToolName-9, "") + "_" + digest(tool.Name)[:8]
	}
	l.Definitions = append(l.Definitions, d)
}

func (p *Pool) keep(s *server, next listing) {
	p.mu.Lock()
	changed := p.servers[s.name] == s && (digest(s.listing) != digest(next) || s.refusal != nil)
	s.listing, s.refusal = next, nil
	p.mu.Unlock()
	if !changed {
		return
	}
	p.config.Changes.Publish(Topic)
	encoded, _ := json.Marshal(next, jsonform.Stable) // it is only text
	if err := settings.WriteFile(p.cachePath(s), encoded); err != nil {
		slog.Error("saving a server's tools", "server", s.name, "error", err)
	}
}

// recall returns what a server listed in an earlier run. Without it, its tools appear once it has started.
func (p *Pool) recall(s *server) (kept listing) {
	if data, err := os.ReadFile(p.cachePath(s)); err != nil || json.Unmarshal(data, &kept, jsonform.Tolerant) != nil {
		return listing{}
	}
	return kept
}

func (p *Pool) cachePath(s *server) string { return filepath.Join(p.config.CacheDir, s.pin+".json") }
