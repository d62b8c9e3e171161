package cli

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"arenabridge/internal/operator"
	"arenabridge/internal/operator/admin"
	"arenabridge/internal/platform/ledger"
)

type logCmd struct {
	Since  *int64 `placeholder:"SEQ" help:"Only the events after this one."`
	Limit  count  `placeholder:"N" help:"At most this many: the latest, or with --since, the first."`
	Here   bool   `help:"Leave out the events of other folders than the open one."`
	Follow bool   `xor:"mode" help:"Keep printing new events, as JSON Lines under --json."`
	Verify bool   `xor:"mode" help:"Check the hash chain instead."`
}

func (c logCmd) Run(e *env) error {
	if c.Verify {
		return list(e, e.bridge.VerifyLog, func(v ledger.Verification) string {
			return fmt.Sprintf("The chain of %d events is whole. Its head is %s.", v.Events, v.Head)
		})
	}
	query := ledger.Query{Limit: int(c.Limit), Latest: c.Since == nil && c.Limit > 0}
	if c.Since != nil {
		query.Since = *c.Since
	}
	if c.Here {
		status, err := e.bridge.Status()
		if err != nil {
			return err
		} else if status.Workspace != nil {
			query.WorkspaceID = status.Workspace.ID
		}
	}
	events, err := fetchEvents(e, query)
	if err != nil {
		return err
	}
	if c.Follow {
		return follow(e, events, ledger.Query{Since: query.Since, WorkspaceID: query.WorkspaceID})
	}
	var lines []string
	for _, event := range events {
		lines = append(lines, eventText(event))
	}
	return e.print(events, strings.Join(lines, "\n"))
}

// fetchEvents joins as many pages as the query's limit takes; zero takes all.
func fetchEvents(e *env, query ledger.Query) ([]operator.LogEvent, error) {
	events := []operator.LogEvent{}
	for {
		page, err := e.bridge.Events(query)
		if err != nil {
			return nil, err
		}
		if query.Latest {
			events = slices.Concat(page, events)
		} else {
			events = append(events, page...)
		}
		if len(page) < ledger.MaxPage || len(page) == query.Limit {
			return append([]operator.LogEvent{}, events...), nil
		}
		query.Limit = max(query.Limit-len(page), 0)
		if query.Latest {
			query.Before = page[0].Seq
		} else {
			query.Since = page[len(page)-1].Seq
		}
	}
}

// follow prints events, and then each later one, until it is interrupted or the bridge ends.
func follow(e *env, events []operator.LogEvent, later ledger.Query) error {
	changes, err := e.bridge.Watch()
	if err != nil {
		return err
	}
	defer changes.Close()
	for notices := bufio.NewScanner(changes); err == nil; {
		for _, event := range events {
			if err := e.print(event, eventText(event)); err != nil {
				return err
			}
			later.Since = event.Seq
		}
		if !notices.Scan() {
			err = admin.ErrLost
			break
		}
		events, err = fetchEvents(e, later)
	}
	if e.ctx.Err() != nil {
		return nil
	}
	return err
}

func eventText(event operator.LogEvent) string {
	var refused, exit string
	if len(event.Refused) > 0 {
		refused = "refused " + strings.Join(event.Refused, ", ")
	}
	if event.ExitCode != nil {
		exit = fmt.Sprint("exit ", *event.ExitCode)
	}
	about := words("  ", event.ActionID, event.Kind, event.Tool, event.Name, event.Model, event.Tier, event.Status, event.Code, event.Query,
		event.Command, exit, strings.Join(event.Paths, ", "), refused, event.Via, event.URL, event.Reason)
	return fmt.Sprintf("%5d  %s  %-18s  %-21s  %s", event.Seq, localTime(event.Time, ""), event.Type,
		words("/", string(event.Actor), string(event.Door)), oneLine(about))
}
