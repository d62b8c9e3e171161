package tools

import (
	"context"
	"encoding/json/jsontext"
	"reflect"
	"slices"

	"arenabridge/internal/access"
)

// builtin is the table, in the order in which tools are listed.
var builtin = []tool{
	bridgeHealth, listDirectory, findFiles, searchFiles, readFiles, navigate, gitTool,
	editFiles, writeFile, applyPatch,
	runCommand, sendInput,
	waitFor, cancelAction, reportProgress,
	listSkills, readSkill,
}

// table returns the tools that exist for a grant, whether or not its tier reaches them.
func (g *Gate) table(grant *access.Grant) []tool {
	return slices.Concat(builtin, taskTools(grant), g.federated(grant))
}

// An Info is what a client is told of a tool.
type Info struct {
	Name        string
	Description string
	Schema      jsontext.Value
	ReadOnly    bool // it changes nothing on the operator's machine
	Destructive bool // it may overwrite or delete
	OpenWorld   bool // it may reach beyond the workspace
}

type tool struct {
	Info
	tier access.Tier
	// pure, if set, says whether a call's repeat can simply run again, so that its answer need not be kept.
	pure   func(arguments) bool
	schema *schema
	run    func(context.Context, *call, arguments) (Result, error)
}

func always(arguments) bool { return true }

// define completes a tool with its handler, and the schema of the handler's arguments.
func define[Args any](t tool, handler func(context.Context, *call, Args) (Result, error)) tool {
	t.schema = schemaOf(reflect.TypeFor[Args]())
	t.Schema = t.schema.json()
	t.run = func(ctx context.Context, c *call, given arguments) (Result, error) {
		var args Args
		if err := given.decode(&args); err != nil {
			return Result{}, err
		}
		return handler(ctx, c, args)
	}
	return t
}
