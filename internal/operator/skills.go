package operator

import (
	"arenabridge/internal/extension/skills"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/userpath"
)

// Skills returns the installed and mounted skills with their warnings, and why any was skipped.
func (o *Operator) Skills() (skills.Catalog, error) { return o.host.Skills.Scan(), nil }

// Skill returns one skill's body and the names of its files, as an agent gets them.
func (o *Operator) Skill(name string) (skills.Content, error) { return o.host.Skills.Read(name) }

// A SkillFileRequest names one of the files that Skill lists.
type SkillFileRequest struct {
	Name string `json:"name"`
	File string `json:"file"`
}

// SkillFile returns the text of one of a skill's files.
func (o *Operator) SkillFile(request SkillFileRequest) (string, error) {
	return o.host.Skills.ReadFile(request.Name, request.File)
}

// SkillsIn lists the skills that a folder or a zip holds, for the operator to choose from.
func (o *Operator) SkillsIn(path string) ([]skills.Offer, error) {
	return skills.Offers(userpath.Parse(path))
}

// InspectSkill returns what InstallSkill would install, or why it would refuse.
func (o *Operator) InspectSkill(request InstallRequest) (skills.Preview, error) {
	return o.host.Skills.Inspect(userpath.Parse(request.Path), request.Skill)
}

// An InstallRequest names a skill to install.
type InstallRequest struct {
	Path   string `json:"path"`             // a folder, a folder's SKILL.md, or a zip
	Skill  string `json:"skill,omitempty"`  // where it holds several: the name or the folder of one
	Digest string `json:"digest,omitempty"` // InspectSkill's; "" takes the skill as it is now
}

// InstallSkill copies a skill. A refusal writes nothing.
func (o *Operator) InstallSkill(request InstallRequest) (skills.Skill, error) {
	if err := o.mayWiden(); err != nil {
		return skills.Skill{}, err
	}
	defer o.host.Changes.Publish(skills.Topic)
	return o.host.Skills.Install(userpath.Parse(request.Path), request.Skill, request.Digest, o.skillRecorder(skills.Installed))
}

// RemoveSkill deletes an installed skill. One that is skipped goes by its folder's name.
func (o *Operator) RemoveSkill(name string) error {
	defer o.host.Changes.Publish(skills.Topic)
	return o.host.Skills.Remove(name, o.skillRecorder(skills.Removed))
}

func (o *Operator) skillRecorder(what ledger.Type) skills.Recorder {
	return func(name string) error { return o.host.Ledger.Record(ledger.Event{Type: what, By: o.by, Name: name}) }
}

// MountSkills adds a folder of skills, read-only. Where it is in the workspace, it becomes sensitive.
func (o *Operator) MountSkills(dir string) (skills.Catalog, error) {
	if err := o.mayWiden(); err != nil {
		return skills.Catalog{}, err
	}
	if err := o.host.MountSkills(userpath.Parse(dir), o.by); err != nil {
		return skills.Catalog{}, err
	}
	return o.Skills()
}

// UnmountSkills takes a mounted folder away. That widens reach, as the folder stops being sensitive.
func (o *Operator) UnmountSkills(dir string) error {
	if err := o.mayWiden(); err != nil {
		return err
	}
	return o.host.UnmountSkills(dir, o.by)
}
