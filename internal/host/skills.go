package host

import (
	"path/filepath"
	"slices"

	"arenabridge/internal/extension/skills"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/settings"
	"arenabridge/internal/workspace"
)

func (h *Host) newSkills() *skills.Library {
	state, err := filepath.EvalSymlinks(h.StateDir)
	if err != nil {
		state = h.StateDir
	}
	dir := filepath.Join(h.StateDir, "skills")
	return &skills.Library{
		Dir:    dir,
		Mounts: func() []string { return h.Settings.Get().Skills.Mounts },
		// A skill is no way round the built-in secret names, nor to our own files. The operator's patterns
		// are about the project, so they reach only the skills that lie in it.
		Secret: func(skill, name string) bool {
			full := filepath.Join(skill, name)
			_, installed := inside(dir, full)
			if _, ours := inside(state, full); ours && !installed || workspace.AlwaysSecret(name) {
				return true
			}
			b, err := h.Bridge()
			if err != nil {
				return false // there is no agent
			}
			rel, shared := inside(b.Workspace.Root(), full)
			return shared && !installed && b.Workspace.Classify(rel) == workspace.Secret
		},
	}
}

func inside(dir, path string) (rel string, ok bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

// MountSkills adds a folder of skills, which is only ever read. It is no error if it is mounted already.
func (h *Host) MountSkills(dir string, by ledger.By) error {
	dir, err := skills.CheckMount(dir)
	if err != nil {
		return err
	}
	defer h.Changes.Publish(skills.Topic)
	return h.UpdateSettings(by, "skills: mounted "+dir, func(s *settings.Settings) error {
		if !slices.ContainsFunc(s.Skills.Mounts, func(mount string) bool { return SameFolder(mount, dir) }) {
			s.Skills.Mounts = append(s.Skills.Mounts, dir)
		}
		return nil
	})
}

// UnmountSkills takes a folder of skills away, even one that no longer exists.
func (h *Host) UnmountSkills(dir string, by ledger.By) error {
	defer h.Changes.Publish(skills.Topic)
	return h.UpdateSettings(by, "skills: unmounted "+dir, func(s *settings.Settings) error {
		i := slices.IndexFunc(s.Skills.Mounts, func(mount string) bool { return mount == dir || SameFolder(mount, dir) })
		if i < 0 {
			return skills.ErrNotMounted.With("path", dir)
		}
		s.Skills.Mounts = slices.Delete(s.Skills.Mounts, i, i+1)
		return nil
	})
}
