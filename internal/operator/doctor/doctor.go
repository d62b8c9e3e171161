// Package doctor checks what ArenaBridge needs of this machine, and gives a
// remedy for each thing that is wrong. It works with or without a running bridge.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/host"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/secrets"
	"arenabridge/internal/platform/settings"
)

var (
	errState = fault.Define(fault.Unavailable, "doctor.state",
		"The state folder {path} can't be written: {cause}.", "Check its permissions and the free disk space, or name another with --state.")
	errShared = fault.Define(fault.Forbidden, "doctor.shared",
		"Other users of this computer can look into the state folder {path}.", "Run `chmod 700` on it.")
	errPortTaken = fault.Define(fault.Unavailable, "doctor.port_taken",
		"Another program holds port {port}, the {listener} listener's usual one.",
		"ArenaBridge will use a free port instead. Close that program if a client of yours names this port.")
)

// Config says what to examine.
type Config struct {
	Version  string
	StateDir string
	Edge     tunnel.Edge
	Offline  bool // don't try to reach the tunnel's service
}

// A Verdict is how a check came out.
type Verdict string

// The verdicts.
const (
	OK      Verdict = "ok"
	Warning Verdict = "warning" // some feature is lacking, but the main job can be done
	Failed  Verdict = "failed"
	Skipped Verdict = "skipped"
)

// A Check is one finding.
type Check struct {
	Name    string       `json:"name"` // state, settings, ledger, ports, tunnel, shell, sandbox or keyring
	Verdict Verdict      `json:"verdict"`
	Problem *fault.Error `json:"problem,omitzero"`
}

// A Report is all the findings.
type Report struct {
	OK     bool    `json:"ok"` // no check failed
	Checks []Check `json:"checks"`
	// Text is the report to pass on. It holds no secret, no public address, and not the home folder's name.
	Text string `json:"text"`
}

// Run makes every check.
func Run(ctx context.Context, config Config) Report {
	setup := readSetup(config)
	probes := []struct {
		name     string
		severity Verdict
		run      func() error
	}{
		{"state", Failed, func() error { return checkState(config.StateDir) }},
		{"settings", Failed, func() error { return host.NewSettings(config.StateDir).Load() }},
		{"ledger", Failed, func() error { return ledger.Check(filepath.Join(config.StateDir, ledger.FileName)) }},
		{"ports", Warning, func() error { return checkPorts(config.StateDir) }},
		{"tunnel", Failed, func() error { return tunnel.Probe(ctx, config.Edge, setup.proxy) }},
		{"shell", Warning, setup.checkShell},
		{"sandbox", Warning, shell.ProbeSandbox},
		{"keyring", Warning, secrets.New(config.StateDir).Check},
	}
	report := Report{OK: true, Checks: make([]Check, len(probes))}
	var probing sync.WaitGroup
	for i, probe := range probes {
		probing.Go(func() {
			report.Checks[i] = Check{Name: probe.name, Verdict: OK}
			if probe.name == "tunnel" && config.Offline {
				report.Checks[i].Verdict = Skipped
			} else if err := probe.run(); err != nil {
				report.Checks[i] = Check{Name: probe.name, Verdict: probe.severity, Problem: fault.From(err)}
			}
		})
	}
	probing.Wait()

	var text strings.Builder
	fmt.Fprintf(&text, "ArenaBridge %s on %s/%s\nState folder: %s\n\n", config.Version, runtime.GOOS, runtime.GOARCH, config.StateDir)
	for _, check := range report.Checks {
		report.OK = report.OK && check.Verdict != Failed
		fmt.Fprintf(&text, "%-9s%s\n", check.Name, check.Verdict)
		if check.Problem != nil {
			fmt.Fprintf(&text, "         %s\n         %s\n", check.Problem.Message, check.Problem.Hint)
		}
	}
	report.Text = setup.forPublic(text.String() + setup.describe(ctx))
	return report
}

func checkState(dir string) error {
	err := settings.MakePrivateDir(dir)
	var probe *os.File
	if err == nil {
		probe, err = os.CreateTemp(dir, "doctor-*")
	}
	if err == nil {
		_, err = probe.WriteString("ok")
		err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
	}
	if err != nil {
		return errState.With("path", dir).Because(err)
	}
	// Windows keeps its permissions elsewhere, and they are set when the folder is made.
	if info, err := os.Stat(dir); err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return errShared.With("path", dir)
	}
	return nil
}

// checkPorts tries to bind each usual port that a running bridge of ours doesn't hold.
func checkPorts(stateDir string) error {
	urls, _, _ := host.Locate(stateDir) // with none running, they are empty
	for _, usual := range []struct {
		name, ours string
		port       int
	}{{"api", urls.API, host.APIPort}, {"mcp", urls.MCP, host.MCPPort}, {"admin", urls.Admin, host.AdminPort}} {
		if strings.Contains(usual.ours, fmt.Sprintf(":%d", usual.port)) {
			continue
		}
		listener, err := httpguard.Listen(usual.name, usual.port)
		if err != nil {
			return errPortTaken.With("port", usual.port).With("listener", usual.name)
		}
		listener.Close()
	}
	return nil
}
