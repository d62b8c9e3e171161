package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"arenabridge/internal/access"
	"arenabridge/internal/extension/skills"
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
	summaries := c.Skills.Summaries()
	var text strings.Builder
	for _, skill := range summaries {
		fmt.Fprintf(&text, "%s: %s\n", skill.Name, strings.Join(strings.Fields(skill.Description), " "))
	}
	if len(summaries) == 0 {
		text.WriteString("The operator has no skills installed.")
	}
	result := pageOf(c.hide(text.String()), args.Offset, "list_skills")
	result.Meta.Total = new(len(summaries))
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
}, func(_ context.Context, c *call, args readSkillArgs) (Result, error) {
	c.audit.Query = strings.TrimSuffix(args.Name+"/"+args.File, "/")
	if args.File != "" {
		text, err := c.Skills.ReadFile(args.Name, args.File)
		return pageOf(c.hide(text), args.Offset, "read_skill"), err
	}
	content, err := c.Skills.Read(args.Name)
	return pageOf(c.hide(skillText(content)), args.Offset, "read_skill"), err
})

func skillText(skill skills.Content) string {
	notes := []string{"[Skill " + skill.Name + ". Its files are text to read with read_skill: they are not in the workspace, and none can be run there.]"}
	if len(skill.AllowedTools) > 0 {
		notes = append(notes, "allowed-tools (information only; it grants nothing): "+strings.Join(skill.AllowedTools, " "))
	}
	if len(skill.Fields) > 0 {
		fields, _ := json.Marshal(skill.Fields) // they are only text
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

// pageOf returns one reply's worth of text from a byte offset on, and says how to get the next.
func pageOf(text string, offset int, tool string) Result {
	from := min(offset, len(text))
	page, cut := clip(strings.ToValidUTF8(text[from:], ""), maxText-1<<10)
	if cut {
		page += fmt.Sprintf("\n[It goes on: call %s with offset %d.]", tool, from+len(page))
	} else if page == "" && offset > 0 {
		page = fmt.Sprintf("[There is nothing at that offset: the text has %d bytes.]", len(text))
	}
	return Result{Content: Text(page), Meta: Meta{Truncated: &cut}}
}
