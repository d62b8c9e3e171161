package operator

import "arenabridge/internal/extension/federation"

// ServerSettings returns a server as it is saved, to be edited. Each secret is a reference, ${keyring:ID}, which
// keeps that secret if it is sent back. Arguments are as they were typed, so only a door that may edit gets them.
func (o *Operator) ServerSettings(name string) (ServerRequest, error) {
	if err := o.mayWiden(); err != nil {
		return ServerRequest{}, err
	}
	s, ok := o.host.Settings.Get().Servers[name]
	if !ok {
		return ServerRequest{}, federation.ErrNotFound.With("name", name)
	}
	return ServerRequest{Name: name, Tier: s.Tier, Command: s.Command, Cwd: s.Cwd, Env: s.Env, URL: s.URL, SSE: s.SSE, Headers: s.Headers}, nil
}

// A ServerEdit replaces what is saved of a server.
type ServerEdit struct {
	Name string        `json:"name"` // as it is now
	To   ServerRequest `json:"to"`
}

// EditServer changes a server, and starts it again. Its waiting calls end, and only the grants issued from now on get its tools.
func (o *Operator) EditServer(edit ServerEdit) (federation.Status, error) {
	if err := o.mayWiden(); err != nil {
		return federation.Status{}, err
	}
	local := o.localGrant()
	if err := o.host.EditServer(edit.Name, edit.To.Name, edit.To.server(), o.by); err != nil {
		return federation.Status{}, err
	}
	o.startServer(edit.To.Name)
	return o.statusAfter(edit.To.Name, local)
}
