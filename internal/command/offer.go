package command

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"arenabridge/internal/access"
	"arenabridge/internal/action"
	"arenabridge/internal/change/edit"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/command/planted"
	"arenabridge/internal/command/shell"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

// A terminal's workspace is swept this often, or so seldom that it takes a twentieth of the time.
const (
	sweepPause = 250 * time.Millisecond
	sweepShare = 20
)

// maxTakenBack bounds the files that one command's warnings name as taken back.
const maxTakenBack = 50

// maxOffered bounds the bytes that one sweep proposes. Settings and hooks are small.
const maxOffered = 1 << 20

var (
	warnTakenBack = fault.DefineNotice("command.taken_back",
		"{path} appeared while this ran in the sandbox. Other programs would obey it outside the sandbox, so it was taken back.",
		"If you made it yourself, a copy is at {copy}.")
	warnLinkTakenBack = fault.DefineNotice("command.link_taken_back",
		"{path} appeared while this ran in the sandbox. Other programs would obey it outside the sandbox, so it was taken back.", "")
	warnOffered = fault.DefineNotice("command.offered",
		"{path} was written while this ran in the sandbox. Other programs would obey it outside the sandbox, so it was taken back and proposed as a patch.", "")
	warnStillThere = fault.DefineNotice("command.still_there",
		"{path} appeared while this ran in the sandbox, and could not be taken back: {cause}.", "Look at it before you open the project in an editor, or use git.")
	warnUnswept = fault.DefineNotice("command.unswept", "The project could not be searched for files that other programs obey: {cause}.", "")
)

// A sweeper takes back what one sandboxed command plants, and proposes it to the operator instead.
type sweeper struct {
	watch *planted.Watch
	queue *Queue
	id    string // of the command
	grant *access.Grant

	taken   map[string]planted.File // the last at each path
	offered map[string]string       // the id of each one's patch
	told    map[string]string       // the copy that the operator was told of while the command ran
}

// sweepUntil sweeps again and again.
func (s *sweeper) sweepUntil(done <-chan struct{}) {
	for pause := sweepPause; ; {
		select {
		case <-done:
			return
		case <-time.After(pause):
		}
		began := time.Now()
		taken, _ := s.watch.Sweep() // the last sweep reports a failure
		pause = max(sweepPause, sweepShare*time.Since(began))
		s.offer(taken)
		s.tell(taken)
	}
}

// tell warns of each path at once, the first time. The file may be a person's own, and a terminal may run for hours.
func (s *sweeper) tell(taken []planted.File) {
	for _, file := range taken {
		if _, told := s.told[file.Path]; !told && len(s.told) < maxTakenBack && s.queue.actions.Warn(s.id, s.warning(file)) == nil {
			s.told[file.Path] = file.Copy
		}
	}
}

func (s *sweeper) warning(file planted.File) action.Warning {
	notice := takenBack(file)
	if _, ok := s.offered[file.Path]; ok {
		notice = warnOffered.With("copy", workspace.Spell(file.Copy))
	}
	return action.Warn(notice, workspace.Spell(file.Path), 0)
}

// offer proposes the files that were taken back. Whatever no patch can hold has its copy.
func (s *sweeper) offer(taken []planted.File) {
	var files []patch.Content
	digest, room := sha256.New(), int64(maxOffered)
	for _, file := range taken {
		s.taken[file.Path] = file
		delete(s.offered, file.Path)
		if info, err := os.Stat(file.Copy); err != nil || file.Moved || info.Size() > room {
			continue
		}
		content, err := os.ReadFile(file.Copy)
		if err == nil && file.Err == nil && !file.Repository && len(files) < patch.MaxFiles {
			files = append(files, patch.Content{Path: file.Path, Data: content, Executable: file.Mode&0o100 != 0})
			room -= int64(len(content))
			_, _ = fmt.Fprintf(digest, "%q %q", file.Path, content)
		}
	}
	if len(files) == 0 {
		return
	}
	view, _, err := s.queue.edits.Propose(s.grant.Context(), s.grant, edit.Request{
		Patch: patch.FromContents(files), Mask: s.queue.mask, Tool: "run_command", Sensitive: true,
		Fingerprint: fmt.Sprintf("planted %x", digest.Sum(nil)),
	})
	for _, file := range files {
		if err == nil {
			s.offered[file.Path] = view.ID
		}
	}
}

// finish sweeps for the last time, and tells of all that was taken back.
func (s *sweeper) finish(result *shell.Result) (warnings []action.Warning) {
	taken, err := s.watch.End()
	if s.offer(taken); err != nil {
		warnings = append(warnings, action.Warn(warnUnswept.Because(err), "", 0))
	}
	var names, patches []string
	for _, path := range slices.Sorted(maps.Keys(s.taken)) {
		file := s.taken[path]
		if id, ok := s.offered[path]; ok {
			patches = append(patches, id)
		}
		if file.Err == nil {
			names = append(names, workspace.Spell(path))
		}
		kept, told := s.told[path]
		if (!told || kept != file.Copy) && (len(warnings) < maxTakenBack || file.Err != nil && len(warnings) < maxListed) {
			warnings = append(warnings, s.warning(file))
		}
	}
	if len(names) > 0 {
		result.Notes = append(result.Notes, "WARNING: taken back, because other programs would obey them outside the sandbox: "+shell.List(names)+
			". To make a repository or a link there, run the command with unsandboxed set to true.")
	}
	if slices.Sort(patches); len(patches) > 0 {
		result.Notes = append(result.Notes, "What a patch can hold was proposed to the operator. Call wait_for with "+strings.Join(slices.Compact(patches), ", ")+".")
	}
	return warnings
}

// takenBack words what became of a planted file, with {path} left to fill.
func takenBack(file planted.File) *fault.Notice {
	switch {
	case file.Err != nil:
		return warnStillThere.Because(file.Err)
	case file.Copy == "":
		return warnLinkTakenBack
	}
	return warnTakenBack.With("copy", workspace.Spell(file.Copy))
}
