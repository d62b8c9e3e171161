package tools

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"

	"arenabridge/internal/action"
	"arenabridge/internal/platform/charset"
)

// How much of each list bridge_health shows.
const (
	maxNotedFiles = 100
	maxNotedTitle = 120
	maxNotedTodo  = 400
)

func progressKey(grantID string) string { return grantID + "/progress" }

// progressOf returns the last report of a grant, or else of the nearest predecessor that made one.
func (p *Parts) progressOf(grantID string) (Progress, error) {
	progress := Progress{Todos: []Todo{}}
	lineage, err := p.Ledger.Lineage(p.WorkspaceID, grantID)
	for _, id := range lineage {
		if data, err := p.Ledger.Blob(progressKey(id)); err != nil {
			return progress, err
		} else if data != nil {
			err = json.Unmarshal(data, &progress)
			return progress, err
		}
	}
	return progress, err
}

// notes tells an agent where its work stands, in case it has lost its memory or
// took over from another. It is "" for one that has yet to begin.
func (c *call) notes() (string, error) {
	lineage, err := c.Ledger.Lineage(c.WorkspaceID, c.grant.ID)
	if err != nil {
		return "", err
	}
	progress, err := c.progressOf(c.grant.ID)
	if err != nil {
		return "", err
	}
	changed, err := c.changedBy(lineage)
	if err != nil {
		return "", err
	}
	var lines []string
	if len(lineage) > 1 {
		lines = append(lines, fmt.Sprintf("You take over from %s: the notes below include its work.", lineage[1]))
	}
	if c.grant.Continued {
		lines = append(lines, "The bridge was restarted: whatever was waiting or running then has ended.")
	}
	if progress.Message != "" {
		lines = append(lines, fmt.Sprintf("last report (%.19sZ): %s", progress.Time, progress.Message))
	}
	var todos []string
	for _, todo := range progress.Todos {
		todos = append(todos, fmt.Sprintf("[%s] %s", cmp.Or(todo.Status, "pending"), c.brief(todo.Text, maxNotedTodo)))
	}
	lines = slices.Concat(lines, section("to-do list", todos), section("unfinished actions", c.unfinished(lineage)), section("changed files, the latest first", changed))
	return strings.Join(lines, "\n"), nil
}

func (c *call) unfinished(lineage []string) (lines []string) {
	for _, view := range c.Actions.Unfinished() {
		if !slices.Contains(lineage, view.OwnerID) {
			continue
		}
		kind := string(view.Kind)
		if view.Status == action.Running && c.Commands.Job(view.ID).Terminal() {
			kind = "terminal"
		}
		line := fmt.Sprintf("%s %s, %s: %s", view.ID, kind, view.Status, c.brief(view.Title, maxNotedTitle))
		if view.OwnerID != c.grant.ID && !c.grant.Succeeds(view) {
			line += " (your predecessor's: you can't wait for it or cancel it)"
		}
		lines = append(lines, line)
	}
	return lines
}

func (c *call) changedBy(lineage []string) (paths []string, err error) {
	listed := map[string]bool{}
	for _, id := range lineage {
		changed, err := c.Ledger.ChangedBy(id)
		if err != nil {
			return nil, err
		}
		for _, path := range changed {
			if !listed[path] && len(listed) < maxNotedFiles {
				paths = append(paths, c.brief(path, maxNotedTitle*2))
			}
			listed[path] = true
		}
	}
	if more := len(listed) - len(paths); more > 0 {
		paths = append(paths, fmt.Sprintf("and %d more", more))
	}
	return paths, nil
}

// brief fits text on one line of a list.
func (c *call) brief(text string, limit int) string {
	return charset.Clip(strings.ReplaceAll(c.hide(text), "\n", " "), limit, "…")
}

func section(heading string, items []string) []string {
	if len(items) == 0 {
		return nil
	}
	return []string{heading + ":\n- " + strings.Join(items, "\n- ")}
}
