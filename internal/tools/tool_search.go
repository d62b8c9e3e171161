package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"arenabridge/internal/access"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/search"
)

type listArgs struct {
	Path  string `json:"path,omitzero" help:"Relative to the project; default its root"`
	Depth int    `json:"depth,omitzero" help:"Default 1"`
}

var listDirectory = define(tool{
	Name: "list_directory", Description: "Lists a folder of the project.", ReadOnly: true,
	tier: access.TierAsk, pure: always,
}, func(ctx context.Context, c *call, args listArgs) (Result, error) {
	c.audit.Query = cmp.Or(args.Path, ".")
	found, err := c.Search.Tree(ctx, args.Path, max(args.Depth, 1))
	return c.found(args.Path, found, err)
})

// Scope holds the arguments that finding and searching share.
type Scope struct {
	Path           string `json:"path,omitzero" help:"Look only here"`
	IncludeIgnored bool   `json:"include_ignored,omitzero" help:"Also what .gitignore hides"`
	Limit          int    `json:"limit,omitzero"`
	Offset         int    `json:"offset,omitzero"`
}

type findArgs struct {
	Glob string `json:"glob"`
	Scope
}

var findFiles = define(tool{
	Name:        "find_files",
	Description: "Finds files by glob, such as src/**/*.{ts,js}. A glob with no slash matches at any depth.",
	ReadOnly:    true,
	tier:        access.TierAsk, pure: always,
}, func(ctx context.Context, c *call, args findArgs) (Result, error) {
	c.audit.Query = args.Glob
	found, err := c.Search.Find(ctx, search.FindQuery{
		Glob: args.Glob, Path: args.Path, IncludeIgnored: args.IncludeIgnored, Limit: args.Limit, Offset: args.Offset,
	})
	return c.found(args.Path, found, err)
})

type searchArgs struct {
	Pattern    string `json:"pattern"`
	Regex      bool   `json:"regex,omitzero" help:"RE2 syntax"`
	IgnoreCase bool   `json:"ignore_case,omitzero"`
	Glob       string `json:"glob,omitzero"`
	Context    int    `json:"context,omitzero" help:"Lines around each match"`
	Encoding   string `json:"encoding,omitzero"`
	Scope
}

var searchFiles = define(tool{
	Name:        "search_files",
	Description: "Searches the text of files, line by line. The pattern is literal unless regex is true.",
	ReadOnly:    true,
	tier:        access.TierAsk, pure: always,
}, func(ctx context.Context, c *call, args searchArgs) (Result, error) {
	c.audit.Query = args.Pattern
	found, err := c.Search.Grep(ctx, search.GrepQuery{
		Pattern: args.Pattern, Regex: args.Regex, IgnoreCase: args.IgnoreCase, Glob: args.Glob, Context: args.Context, Encoding: args.Encoding,
		Path: args.Path, IncludeIgnored: args.IncludeIgnored, Limit: args.Limit, Offset: args.Offset, Asker: c.grant.Context(),
	})
	result, err := c.found(args.Path, found, err)
	// It was the masked text that was searched, which leaves only the files' names.
	for _, path := range slices.Concat(found.Paths, found.Skipped) {
		name := workspace.Spell(path)
		if hidden := c.hide(name); hidden != name {
			found.Text = strings.ReplaceAll(found.Text, name, hidden)
		}
	}
	result.Content = Content{masked(found.Text)}
	return result, err
})

func (c *call) found(path string, found search.Result, err error) (Result, error) {
	if err != nil {
		if path != "" {
			c.audit.Refused = []string{path}
		}
		return Result{}, err
	}
	c.audit.Paths = found.Paths
	return Result{Content: Text(found.Text), Meta: Meta{Total: &found.Total, Truncated: &found.Truncated}}, nil
}
