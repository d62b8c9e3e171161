package operator

import (
	"slices"

	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

const maxFileEvents = 20

var errNoSuchRun = fault.Define(fault.NotFound, "operator.no_such_run",
	"No agent has had the grant {id} in this folder.", "`arenabridge grants` lists the live ones, and `arenabridge log` the earlier ones.")

// A SeenFile is a file whose content went to an agent, or that an agent changed.
type SeenFile struct {
	Path    string `json:"path"`    // as it was on disk, with links resolved
	Reads   int    `json:"reads"`   // how many answers held some of it
	Changed bool   `json:"changed"` // by an action that has not been undone
	Last    string `json:"last"`
}

func (o *Operator) seenFiles(b *bridge.Bridge, grantIDs []string) ([]SeenFile, error) {
	files, err := o.host.Ledger.SeenFiles(b.Info.ID, grantIDs)
	return each(files, func(file ledger.SeenFile) SeenFile { return SeenFile(file) }), err
}

// Seen returns this folder's files whose content went to the agent of a grant, be it live or ended; with "", to any agent or model.
func (o *Operator) Seen(grantID string) ([]SeenFile, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return nil, err
	}
	var grants []string
	if grantID != "" {
		if known, err := o.host.Ledger.HasRun(b.Info.ID, grantID); err != nil {
			return nil, err
		} else if !known {
			return nil, errNoSuchRun.With("id", grantID)
		}
		grants = []string{grantID}
	}
	files, err := o.seenFiles(b, grants)
	return slices.DeleteFunc(files, func(file SeenFile) bool { return file.Reads == 0 }), err
}

// SeenOrChanged returns this folder's files that the agents of some grants were shown, and those that they changed.
func (o *Operator) SeenOrChanged(grantIDs []string) ([]SeenFile, error) {
	return list(o, func(b *bridge.Bridge) ([]SeenFile, error) {
		return o.seenFiles(b, append([]string{}, grantIDs...))
	})
}

// FileHistory returns what the ledger says of a file of this folder, or of the file that a link leads to.
func (o *Operator) FileHistory(path string) (ledger.FileHistory, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return ledger.FileHistory{}, err
	}
	// A secret file doesn't resolve, and still has a history: it may have been refused, or read before it was secret.
	if resolved, err := b.Workspace.Resolve(path); err == nil {
		path = resolved
	}
	return o.host.Ledger.FileHistory(b.Info.ID, path, maxFileEvents)
}
