package operator

import (
	"cmp"
	"io"
	"os"
	"strings"
	"sync"

	"arenabridge/internal/extension/federation"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/userpath"
)

var (
	errServersFile = fault.Define(fault.Unavailable, "servers.file",
		"The file of servers can't be read: {cause}.", "Check its path and permissions.")
	errImportChanged = fault.Define(fault.Conflict, "servers.import_changed",
		"The servers to add have changed since they were shown. None was added.", "Check the file again, and read what it would run.")
)

// An ImportRequest imports a standard mcpServers JSON file.
type ImportRequest struct {
	Path    string `json:"path,omitempty"`
	Text    string `json:"text,omitempty"`   // in place of a path
	Tier    string `json:"tier,omitempty"`   // "" is code
	Preview bool   `json:"preview,omitzero"` // only say what would be added
	Digest  string `json:"digest,omitempty"` // a preview's; "" takes the file as it is now
}

// An Import is the servers of a file. An entry with no error was added, or in a preview, would be.
type Import struct {
	Entries []federation.Entry `json:"entries"`
	Digest  string             `json:"digest"`
}

// ImportServers adds each server that it can, or none if they are not those that the request's digest names.
func (o *Operator) ImportServers(request ImportRequest) (Import, error) {
	if err := o.mayWiden(); err != nil && !request.Preview {
		return Import{}, err
	}
	data, err := request.read()
	if err != nil {
		return Import{}, errServersFile.Because(err)
	}
	entries, err := federation.ParseImport(data, strings.ToLower(cmp.Or(request.Tier, "code")))
	if err != nil {
		return Import{}, err
	}
	checkKeyring := sync.OnceValue(o.host.Secrets.Check)
	for i, entry := range entries {
		if entry.Error == nil {
			entries[i].Error = fault.From(o.host.CheckServer(entry.Name, entry.Server))
		}
		if entries[i].Error == nil && federation.NeedsKeyring(entry.Server) {
			entries[i].Error = fault.From(checkKeyring())
		}
	}
	digest := federation.ImportDigest(entries)
	if request.Digest != "" && request.Digest != digest {
		return Import{}, errImportChanged
	}
	if !request.Preview {
		o.addEntries(entries)
	}
	return Import{Entries: entries, Digest: digest}, nil
}

// addEntries adds and starts those that have no error, and notes in each how that went.
func (o *Operator) addEntries(entries []federation.Entry) {
	local := o.localGrant()
	var starts sync.WaitGroup
	defer starts.Wait()
	for i, entry := range entries {
		if entry.Error != nil {
			continue
		}
		if entries[i].Error = fault.From(o.host.AddServer(entry.Name, entry.Server, o.by)); entries[i].Error == nil {
			starts.Go(func() {
				o.startServer(entry.Name)
				status, _ := o.host.Servers.Status(entry.Name) // one that has just been removed changes nothing
				if notice := o.settleLocalGrant(status, local); notice != nil {
					entries[i].Warnings = append(entries[i].Warnings, notice)
				}
			})
		}
	}
}

func (r ImportRequest) read() ([]byte, error) {
	if r.Path == "" {
		return []byte(r.Text), nil
	}
	file, err := os.Open(userpath.Parse(r.Path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, federation.MaxImport+1))
}
