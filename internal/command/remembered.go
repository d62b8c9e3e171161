package command

import (
	"encoding/json/v2"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/platform/settings"
)

// RememberedTopic is published when a command is remembered or forgotten.
const RememberedTopic notify.Topic = "remembered"

// The events of remembered commands.
const (
	AlwaysAllowed ledger.Type = "command.always_allowed"
	Forgotten     ledger.Type = "command.forgotten"
)

var (
	errRememberInSandbox = fault.Define(fault.Forbidden, "jobs.remember_in_sandbox",
		"This grant's sandboxed commands change files unseen, so they could rewrite what a remembered command runs outside the sandbox.",
		"Approve it just this once.")
	errNotRemembered = fault.Define(fault.NotFound, "jobs.not_remembered",
		"No remembered command has the id {id}.", "`arenabridge commands list` shows them.")
	errRememberedFile = fault.Define(fault.Unavailable, "jobs.remembered_file",
		"The list of this project's allowed commands, {path}, can't be used: {cause}.", "Mend or delete that file, then open the folder again. Until then, each command asks.")
)

// A Permit is one exact command that the operator has allowed to run again without asking.
type Permit struct {
	ID       string `json:"id"`
	Command  string `json:"command"`
	Cwd      string `json:"cwd"`
	Terminal bool   `json:"terminal"`
	Since    string `json:"since"`
	// GrantID names the one grant that may repeat it. With none, it is always allowed in this project.
	GrantID string `json:"grant_id,omitempty"`

	grant *access.Grant
}

func newPermit(shown Detail) Permit {
	return Permit{ID: ledger.NewID("cmd"), Command: shown.Command, Cwd: shown.Cwd, Terminal: shown.Terminal, Since: ledger.Timestamp(time.Now())}
}

func (p Permit) sameCommand(other Permit) bool {
	return p.Command == other.Command && p.Cwd == other.Cwd && p.Terminal == other.Terminal
}

// Remembered holds a workspace's permits. Those of the project are kept in a
// file in the state folder, where no patch or sandboxed command reaches; those
// of a grant end with it. There is no list of "safe" commands and no pattern:
// only the very text that the operator read is allowed.
type Remembered struct {
	path, workspaceID string
	ledger            *ledger.Ledger
	changes           *notify.Hub
	unreadable        error // the file is left as it is, and allows nothing

	mu      sync.Mutex
	permits []Permit
}

// OpenRemembered reads the permits that are saved at path.
func OpenRemembered(path, workspaceID string, l *ledger.Ledger, changes *notify.Hub) *Remembered {
	r := &Remembered{path: path, workspaceID: workspaceID, ledger: l, changes: changes}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &r.permits)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.permits, r.unreadable = nil, errRememberedFile.With("path", path).Because(err)
	}
	return r
}

// CheckRemember says why a command can't be remembered, if it can't.
func CheckRemember(shown Detail) error {
	if shown.Mode == access.CommandsSandbox {
		return errRememberInSandbox
	}
	return nil
}

// List returns every permit, oldest first.
func (r *Remembered) List() ([]Permit, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.live(), r.unreadable
}

// live returns a copy of the permits, without those whose grant has ended.
func (r *Remembered) live() []Permit {
	return slices.DeleteFunc(slices.Clone(r.permits), func(p Permit) bool { return p.grant != nil && !p.grant.Live() })
}

// AllowAlways allows a command in this project, for later grants too.
func (r *Remembered) AllowAlways(shown Detail, by ledger.By) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	permit := newPermit(shown)
	return r.replace(append(slices.DeleteFunc(r.live(), permit.sameCommand), permit), AlwaysAllowed, permit, by)
}

// allowGrant lets one grant repeat a command. Its approval is the record of that.
func (r *Remembered) allowGrant(grant *access.Grant, shown Detail) {
	r.mu.Lock()
	defer r.mu.Unlock()
	permit := newPermit(shown)
	permit.GrantID, permit.grant = grant.ID, grant
	r.permits = append(slices.DeleteFunc(r.live(), func(p Permit) bool { return p.grant == grant && p.sameCommand(permit) }), permit)
	r.changes.Publish(RememberedTopic)
}

// Forget has a command ask again.
func (r *Remembered) Forget(id string, by ledger.By) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	permits := r.live()
	i := slices.IndexFunc(permits, func(p Permit) bool { return p.ID == id })
	if i < 0 {
		return errNotRemembered.With("id", id)
	}
	forgotten := permits[i]
	return r.replace(slices.Delete(permits, i, i+1), Forgotten, forgotten, by)
}

// replace records what happens to one permit, and then puts next in force.
func (r *Remembered) replace(next []Permit, what ledger.Type, subject Permit, by ledger.By) error {
	lasting := subject.grant == nil
	if lasting && r.unreadable != nil {
		return r.unreadable
	}
	err := r.ledger.Record(ledger.Event{
		Type: what, By: by, WorkspaceID: r.workspaceID, RunID: subject.GrantID, Target: subject.ID, Command: subject.Command, Cwd: subject.Cwd,
	})
	if err != nil {
		return err
	}
	if lasting {
		data, err := json.Marshal(slices.DeleteFunc(slices.Clone(next), func(p Permit) bool { return p.grant != nil }))
		if err == nil {
			err = settings.WriteFile(r.path, data)
		}
		if err != nil {
			return errRememberedFile.With("path", r.path).Because(err)
		}
	}
	r.permits = next
	r.changes.Publish(RememberedTopic)
	return nil
}

// Allowed returns the commands that a grant may run now without asking, although its mode would ask.
func (q *Queue) Allowed(grant *access.Grant) []Permit {
	// While files change unseen, by sandboxed commands or unattended patches, the agent could rewrite what a command runs.
	if grant.Commands != access.CommandsApprove || q.actions.Unattended().On {
		return nil
	}
	permits, _ := q.Remembered.List() // a file that can't be read allows nothing
	return slices.DeleteFunc(permits, func(p Permit) bool { return p.grant != nil && p.grant != grant })
}

func (q *Queue) allows(grant *access.Grant, shown Detail) bool {
	return slices.ContainsFunc(q.Allowed(grant), newPermit(shown).sameCommand)
}
