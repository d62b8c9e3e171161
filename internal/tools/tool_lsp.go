package tools

import (
	"context"
	"fmt"
	"strings"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/change/edit"
	"arenabridge/internal/extension/lsp"
	"arenabridge/internal/platform/memory"
)

type lspArgs struct {
	Action  string `json:"action" enum:"definition,references,hover,symbols,diagnostics,rename"`
	Path    string `json:"path"`
	Line    int    `json:"line,omitzero" help:"From 1"`
	Symbol  string `json:"symbol,omitzero" help:"The name as written on that line"`
	NewName string `json:"new_name,omitzero"`
	Waiting
}

// minAskTime is what a question gets under a shorter wait, since none can be answered in no time.
const minAskTime = time.Second

var navigate = define(tool{
	Name: "lsp",
	Description: "Asks a language server. diagnostics and symbols need only a file; symbols with symbol searches the project. " +
		"The rest need line and symbol. rename proposes a patch.",
	Destructive: true,
	tier:        access.TierAsk,
	pure:        func(args arguments) bool { return args["action"] != "rename" },
}, func(ctx context.Context, c *call, args lspArgs) (Result, error) {
	began := time.Now()
	c.audit.Query = strings.TrimSpace(fmt.Sprintf("%s %.200s", args.Action, args.Symbol))
	if args.Action == "rename" && !c.grant.Tier.Includes(access.TierPlan) {
		return Result{}, errTier(c.grant, "rename", access.TierPlan)
	}
	if err := memory.Reserve(ctx, sourceCost*c.Workspace.LoadSize(args.Path)); err != nil {
		return Result{}, err
	}
	// ctx hears of the grant's end a moment late, and in that moment a server could start after Stop.
	live, cancel := context.WithTimeout(c.grant.Context(), max(args.duration(), minAskTime))
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	query := lsp.Query{Action: args.Action, Path: args.Path, Line: args.Line, Symbol: strings.TrimSpace(args.Symbol), NewName: args.NewName}
	answer, err := c.Navigator.Ask(live, query)
	if err != nil {
		c.audit.Refused = []string{args.Path}
		return Result{}, err
	}
	if args.Action != "rename" {
		c.audit.Paths = answer.Paths
		return Result{Content: Text(answer.Text), Meta: Meta{Total: &answer.Total, Truncated: &answer.Truncated}}, nil
	}
	args.Wait = new(max(args.duration()-time.Since(began), 0).Seconds())
	summary := strings.TrimSpace(fmt.Sprintf("%.80s → %.80s %s", query.Symbol, query.NewName, answer.Text))
	return c.propose(ctx, edit.Request{Patch: answer.Patch}, Patching{Summary: summary, Waiting: args.Waiting})
})
