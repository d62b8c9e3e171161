package access

import (
	"encoding/json/v2"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"time"

	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/settings"
)

// saveInterval keeps the file's times fresh, since a kill gives no chance to write them.
const saveInterval = time.Hour

// save writes down who could come back if the process were killed now. If it
// can't, it removes the file: pairing again is better than the return of a revoked agent.
func (r *Registry) save() {
	if r.config.File == "" {
		return
	}
	r.saving.Lock()
	defer r.saving.Unlock()
	r.mu.Lock()
	agents := slices.Clone(r.absent)
	for _, g := range r.grants {
		if g.couldReturn() {
			agents = append(agents, g.absent())
		}
	}
	anyLive := len(agents) > len(r.absent)
	r.mu.Unlock()
	if r.nextSave != nil {
		r.nextSave.Stop()
	}
	if anyLive {
		r.nextSave = time.AfterFunc(saveInterval, r.save)
	}

	if len(agents) > 0 {
		data, err := json.Marshal(agents)
		if err == nil {
			err = settings.WriteFile(r.config.File, data)
		}
		if err == nil {
			return
		}
		slog.Error("saving the paired agents, who will have to pair again after a restart", "error", err)
	}
	if err := os.Remove(r.config.File); err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Error("removing the paired agents", "error", err)
	}
}

// load returns the agents in the file that may still come back.
func (r *Registry) load() []Absent {
	var agents []Absent
	data, err := os.ReadFile(r.config.File)
	if err == nil {
		err = json.Unmarshal(data, &agents)
	}
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			slog.Error("reading the paired agents, who will have to pair again", "error", err)
		}
		return nil
	}
	return slices.DeleteFunc(agents, func(a Absent) bool { return !r.vouchesFor(a) })
}

// vouchesFor reports whether the ledger agrees with the file: the grant had this
// reach in this folder, and neither it nor everything has been stopped on purpose since.
func (r *Registry) vouchesFor(a Absent) bool {
	last := func(q ledger.Query) (ledger.Event, bool) {
		q.Latest, q.Limit = true, 1
		events, err := r.config.Ledger.Events(q)
		return append(events, ledger.Event{})[0], err == nil
	}
	change, read := last(ledger.Query{RunID: a.ID, Type: "grant."})
	stop, readStop := last(ledger.Query{Type: string(ledger.Stopped)})
	resume, readResume := last(ledger.Query{Type: string(ledger.Resumed)}) // all that shows of a Stop that could not be recorded
	same := change.WorkspaceID == r.config.WorkspaceID && change.Tier == string(a.Tier) && change.Commands == string(a.Commands)
	endedOnPurpose := change.Type == ledger.GrantEnded && change.Status != paused
	return read && readStop && readResume && same && !endedOnPurpose && stop.Seq < change.Seq && resume.Seq < change.Seq
}
