package cli

import (
	"cmp"
	"errors"
	"maps"

	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
)

type serversEditCmd struct {
	Name    string            `arg:"" help:"A server's name."`
	Command []string          `arg:"" optional:"" sep:"none" help:"After --: a new program and arguments."`
	Rename  string            `placeholder:"NAME" help:"A new name."`
	Tier    tier              `placeholder:"TIER" help:"A new tier: code or exec."`
	Cwd     string            `type:"path" placeholder:"DIR" help:"A new folder for the command."`
	Env     map[string]string `mapsep:"none" placeholder:"NAME=VALUE" help:"Set a variable."`
	URL     string            `help:"A new address."`
	SSE     *bool             `negatable:"" help:"Whether it speaks the older HTTP+SSE transport."`
	Header  map[string]string `mapsep:"none" placeholder:"NAME=VALUE" help:"Set a header."`
	Unset   []string          `placeholder:"NAME" help:"Take away a variable or a header."`
}

func (c serversEditCmd) Validate() error {
	if c.URL != "" && len(c.Command) > 0 {
		return errors.New("give --url URL or -- COMMAND, not both")
	}
	return nil
}

// Run keeps whatever no flag names.
func (c serversEditCmd) Run(e *env) error {
	to, err := e.bridge.ServerSettings(c.Name)
	if err != nil {
		return err
	}
	if len(c.Command) > 0 {
		if err := locateProgram(c.Command); err != nil {
			return err
		}
		to.Command, to.URL, to.SSE, to.Headers = c.Command, "", false, nil
	} else if c.URL != "" {
		to.URL, to.Command, to.Cwd, to.Env = c.URL, nil, "", nil
	}
	for _, name := range c.Unset {
		before := len(to.Env) + len(to.Headers)
		delete(to.Env, name)
		if delete(to.Headers, name); len(to.Env)+len(to.Headers) == before {
			return fault.Newf(fault.NotFound, "The server %s has no variable or header named %q.", c.Name, name).Hintf("`arenabridge servers show %s` lists them.", c.Name)
		}
	}
	to.Name, to.Tier, to.Cwd = cmp.Or(c.Rename, to.Name), cmp.Or(string(c.Tier), to.Tier), cmp.Or(c.Cwd, to.Cwd)
	to.Env, to.Headers, to.SSE = overlay(to.Env, c.Env), overlay(to.Headers, c.Header), *cmp.Or(c.SSE, &to.SSE)
	return show(e, e.bridge.EditServer, operator.ServerEdit{Name: c.Name, To: to}, serverText)
}

func overlay(old, changes map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, old)
	maps.Copy(all, changes)
	return all
}
