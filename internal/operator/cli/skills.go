package cli

import (
	"fmt"

	"arenabridge/internal/extension/skills"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
)

type skillsCmd struct {
	List    skillsListCmd    `cmd:"" help:"List the skills. Warnings, and why any was skipped, go to stderr."`
	Install skillsInstallCmd `cmd:"" help:"Copy a skill from a folder or a zip."`
	Remove  skillsRemoveCmd  `cmd:"" help:"Delete an installed skill."`
	Mount   skillsMountCmd   `cmd:"" help:"Read the skills in another folder too."`
	Unmount skillsUnmountCmd `cmd:"" help:"Stop reading a mounted folder."`
}

type skillsListCmd struct{}

func (skillsListCmd) Run(e *env) error {
	catalog, err := e.bridge.Skills()
	if err != nil {
		return err
	}
	e.warnOfSkills(catalog)
	text := table(catalog.Skills, "There are no skills.\n", []string{"NAME", "FROM", "DESCRIPTION"}, func(s skills.Skill) []string {
		from := "installed"
		if s.Mount != "" {
			from = "mounted"
		}
		return []string{s.Name, from, brief(s.Description)}
	})
	var mounts []string
	for _, mount := range catalog.Mounts {
		mounts = append(mounts, "Mounted", mount)
	}
	return e.print(catalog.Skills, text+facts(mounts...))
}

func (e *env) warnOfSkills(catalog skills.Catalog) {
	for _, skill := range catalog.Skills {
		e.warnAbout(skill.Path, skill.Warnings...)
	}
	for _, skipped := range catalog.Skipped {
		e.warnAbout("skipped "+skipped.Path, skipped.Error)
	}
}

func (e *env) warnAbout(subject string, problems ...*fault.Error) {
	for _, problem := range problems {
		if problem != nil {
			e.warn(&fault.Error{Message: oneLine(subject + ": " + problem.Error())})
		}
	}
}

// brief cuts a description to fit a table's last column.
func brief(text string) string {
	if characters := []rune(text); len(characters) > 80 {
		return string(characters[:79]) + "…"
	}
	return text
}

type skillsInstallCmd struct {
	Path  string `arg:"" type:"path" help:"A folder or a zip that holds the skill, such as a download from GitHub."`
	Skill string `placeholder:"NAME" help:"Which one, if it holds several."`
}

func (c skillsInstallCmd) Run(e *env) error {
	return show(e, e.bridge.InstallSkill, operator.InstallRequest{Path: c.Path, Skill: c.Skill}, func(skill skills.Skill) string {
		e.warnAbout(skill.Name, skill.Warnings...)
		return "Installed " + skill.Name + "."
	})
}

type skillsRemoveCmd struct {
	Name string `arg:"" help:"A skill's name."`
}

func (c skillsRemoveCmd) Run(e *env) error { return e.done(e.bridge.RemoveSkill(c.Name), "Removed.") }

type skillsMountCmd struct {
	Dir string `arg:"" type:"path" help:"A folder of skills. It is never written."`
}

func (c skillsMountCmd) Run(e *env) error {
	return show(e, e.bridge.MountSkills, c.Dir, func(catalog skills.Catalog) string {
		e.warnOfSkills(catalog)
		return fmt.Sprintf("Mounted. Skills in all: %d. Skipped: %d.", len(catalog.Skills), len(catalog.Skipped))
	})
}

type skillsUnmountCmd struct {
	Dir string `arg:"" type:"path" help:"A mounted folder."`
}

func (c skillsUnmountCmd) Run(e *env) error {
	return e.done(e.bridge.UnmountSkills(c.Dir), "Unmounted.")
}
