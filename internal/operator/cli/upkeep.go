package cli

import (
	"cmp"
	"fmt"
	"os"

	"arenabridge/internal/operator"
	"arenabridge/internal/operator/doctor"
	"arenabridge/internal/platform/fault"
)

type statusCmd struct{}

func (statusCmd) Run(e *env) error {
	return list(e, e.bridge.Status, func(s operator.Status) string {
		workspace, connection := "none", s.Connection
		if s.Workspace != nil {
			workspace = s.Workspace.Path
		}
		pairs := []string{
			"Folder", workspace, "Connection", words(" ", string(connection.State), string(connection.Step), connection.PublicURL),
			"Listener", connection.ListenURL, "Grants", fmt.Sprint(s.Grants), "Pending", fmt.Sprint(s.Pending), "Running", fmt.Sprint(s.Running),
			"Unattended", unattendedText(s.Unattended), "Local MCP", s.MCP, "API", s.API, "State", s.StateDir,
		}
		if s.Stopped {
			pairs = append(pairs, "Notice", "Everything is stopped until `arenabridge resume`.")
		}
		if connection.AddressChanged || s.Move != "" {
			pairs = append(pairs, "Notice", cmp.Or(s.Move, "The address has changed, so agents need a new prompt from `arenabridge pair`."))
		}
		if s.Absent > 0 {
			pairs = append(pairs, "Notice", fmt.Sprintf("%d paired before. `arenabridge connect --continue` lets them back in.", s.Absent))
		}
		for _, notice := range append(s.Notices, connection.Error, connection.Warning) {
			if notice != nil {
				pairs = append(pairs, "Notice", notice.Error())
			}
		}
		return facts(pairs...)
	})
}

type tokenCmd struct {
	Kind   string `arg:"" enum:"api,mcp,admin" help:"api, mcp or admin."`
	Rotate bool   `help:"Replace it. The old one stops working at once."`
}

func (c tokenCmd) Run(e *env) error {
	return show(e, e.bridge.Token, operator.TokenRequest{Kind: c.Kind, Rotate: c.Rotate}, func(t operator.Token) string { return t.Token })
}

type consoleCmd struct{}

func (consoleCmd) Run(e *env) error {
	return list(e, e.bridge.Console, func(c operator.Console) string { return c.URL })
}

type doctorCmd struct {
	Offline bool   `help:"Don't try to reach Cloudflare."`
	Save    string `placeholder:"FILE" help:"Also save the report, which holds no secret."`
}

func (c doctorCmd) Run(e *env) error {
	report := doctor.Run(e.ctx, doctor.Config{Version: e.Host.Version, StateDir: e.Host.StateDir, Edge: e.Host.Edge, Offline: c.Offline})
	if c.Save != "" {
		if err := os.WriteFile(c.Save, []byte(report.Text), 0o600); err != nil {
			return fault.Newf(fault.Unavailable, "The report can't be saved: %v.", err).Hintf("Name another file.")
		}
	}
	if err := e.print(report, report.Text); err != nil || report.OK {
		return err
	}
	return errReported
}

type versionCmd struct{}

func (versionCmd) Run(e *env) error {
	return e.print(map[string]string{"version": e.Host.Version}, "arenabridge "+e.Host.Version)
}
