package tools

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"arenabridge/internal/access"
	"arenabridge/internal/extension/skills"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/memory"
)

type listSkillsArgs struct {
	Offset int `json:"offset,omitzero"`
}

var listSkills = define(tool{
	Name:        "list_skills",
	Description: "Lists the operator's skills: instructions for kinds of task. If one fits yours, read_skill it first.",
	ReadOnly:    true,
	tier:        access.TierAsk, pure: always,
}, func(_ context.Context, c *call, args listSkillsArgs) (Result, error) {
	all := c.Skills.Scan().Skills
	var text strings.Builder
	starts := []int{0}
	for _, skill := range all {
		fmt.Fprintf(&text, "%s: %s\n", skill.Name, strings.Join(strings.Fields(c.hide(skill.Description)), " "))
		starts = append(starts, text.Len())
	}
	if len(all) == 0 {
		text.WriteString("The operator has no skills installed.")
	}
	shown := pageOf(text.String(), args.Offset, pageRoom)
	for i, skill := range all {
		if shown.overlaps(starts[i], starts[i+1]) {
			c.showsIfInProject(skill.Manifest())
		}
	}
	result := shown.result("list_skills with")
	result.Meta.Total = new(len(all))
	return result, nil
})

type readSkillArgs struct {
	Name   string `json:"name"`
	File   string `json:"file,omitzero"`
	Offset int    `json:"offset,omitzero"`
}

var readSkill = define(tool{
	Name:        "read_skill",
	Description: "Gives a skill's instructions and the names of its files, or with file, that file.",
	ReadOnly:    true,
	tier:        access.TierAsk, pure: always,
}, func(ctx context.Context, c *call, args readSkillArgs) (Result, error) {
	c.audit.Query = strings.TrimSuffix(args.Name+"/"+args.File, "/")
	content, err := c.Skills.Read(args.Name)
	text, source := skillText(content), content.Manifest()
	if err == nil && args.File != "" {
		source = filepath.Join(content.Path, content.Listed(args.File))
		if info, missing := os.Stat(source); missing == nil {
			if err := memory.Reserve(ctx, textCost*info.Size()); err != nil {
				return Result{}, err
			}
		}
		text, err = c.Skills.ReadFile(args.Name, args.File)
	}
	if err != nil {
		return Result{}, err
	}
	shown := pageOf(c.hide(text), args.Offset, pageRoom)
	if shown.text != "" {
		c.showsIfInProject(source)
	}
	return shown.result("read_skill with"), nil
})

func skillText(skill skills.Content) string {
	notes := []string{"[Skill " + skill.Name + ". Its files are text to read with read_skill: they are not in the project folder, and none can be run there.]"}
	if len(skill.AllowedTools) > 0 {
		notes = append(notes, "allowed-tools (information only; it grants nothing): "+strings.Join(skill.AllowedTools, " "))
	}
	if len(skill.Fields) > 0 {
		fields, _ := json.Marshal(skill.Fields, jsonform.Stable) // they are only text
		notes = append(notes, "fields: "+string(fields))
	}
	notes = append(notes, "files:\n"+strings.Join(skill.Files, "\n"))
	if skill.Withheld > 0 {
		notes = append(notes, fmt.Sprintf("[%d more withheld: links, special files or secret names.]", skill.Withheld))
	}
	if skill.Truncated {
		notes = append(notes, "[It has more files than can be listed or read.]")
	}
	return skill.Body + "\n\n" + strings.Join(notes, "\n")
}
