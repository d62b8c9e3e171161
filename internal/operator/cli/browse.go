package cli

import (
	"fmt"

	"arenabridge/internal/operator"
)

type browseCmd struct {
	Grant string `arg:"" help:"The grant whose sandboxed commands run the server."`
	Port  int    `arg:"" optional:"" help:"The server's port. Without it, the ports are listed."`
}

func (c browseCmd) Run(e *env) error {
	if c.Port == 0 {
		return show(e, e.bridge.SandboxServers, c.Grant, func(ports []int) string {
			if len(ports) == 0 {
				return "Nothing listens in this grant's sandbox."
			}
			return fmt.Sprint("These ports listen in its sandbox: ", ports)
		})
	}
	return show(e, e.bridge.BrowseSandbox, operator.BrowseRequest{Grant: c.Grant, Port: c.Port}, func(page operator.SandboxPage) string {
		return page.URL + "\nThe page runs in your browser, outside the sandbox: its scripts can reach the network and your other local servers."
	})
}
