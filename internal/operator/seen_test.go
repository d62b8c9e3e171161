package operator_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
)

// Every line of a file in these tests is a marker that names the file. No agent ever writes
// one, so whatever an answer holds of them is what the agent was really sent.
var marker = regexp.MustCompile(`<<([^<>]+)>>`)

func marked(name string) string { return "<<" + name + ">>\nanchor\n<<" + name + ">>\n" }

// A seenPlay is two folders, and the truth of what each grant in them was sent.
type seenPlay struct {
	*hosttest.Host
	t       *testing.T
	random  *rand.Rand
	folders [2]string
	names   []string // that an agent asks for, whether or not it can have them
	agents  []*hosttest.Agent
	applied []string
	sent    map[string]map[string]map[string]bool // by folder, grant and path
}

func newSeenPlay(t *testing.T, seed uint64) *seenPlay {
	p := &seenPlay{Host: hosttest.Start(t, nil), t: t, random: rand.New(rand.NewPCG(seed, 0)), sent: map[string]map[string]map[string]bool{}}
	p.folders = [2]string{t.TempDir(), p.Dir}
	files := []string{".env", "keys/id.pem", "说明.md", "a&b.txt"}
	for n := range 8 {
		files = append(files, fmt.Sprintf("f%d.txt", n), fmt.Sprintf("sub/f%d.txt", n))
	}
	for _, p.Dir = range p.folders {
		p.sent[p.Dir] = map[string]map[string]bool{}
		for _, name := range files {
			p.Write(name, marked(name))
		}
		// Where links can't be made, these are two more names that don't exist.
		_ = os.Symlink("f0.txt", filepath.Join(p.Dir, "alias.txt"))
		_ = os.Symlink(".env", filepath.Join(p.Dir, "innocent.txt"))
		_ = os.Symlink("sub", filepath.Join(p.Dir, "linked"))
	}
	p.names = append(files, "alias.txt", "innocent.txt", "linked/f1.txt", "missing.txt", "../outside.txt", "./f2.txt", `sub\f3.txt`, "sub")
	return p
}

func (p *seenPlay) name() string { return p.names[p.random.IntN(len(p.names))] }

func (p *seenPlay) call(agent *hosttest.Agent, tool string, args hosttest.Args) hosttest.Result {
	result := agent.Call(tool, args)
	p.note(agent, result)
	return result
}

func (p *seenPlay) note(agent *hosttest.Agent, result hosttest.Result) {
	for _, found := range marker.FindAllStringSubmatch(result.Text, -1) {
		p.sent[p.Dir][agent.GrantID][found[1]] = true
	}
}

func (p *seenPlay) agent() *hosttest.Agent {
	if len(p.agents) == 0 || p.random.IntN(15) == 0 {
		agent := p.Pair([]string{"ask", "plan", "code", "code"}[p.random.IntN(4)])
		p.agents, p.sent[p.Dir][agent.GrantID] = append(p.agents, agent), map[string]bool{}
	}
	return p.agents[p.random.IntN(len(p.agents))]
}

func (p *seenPlay) patch(agent *hosttest.Agent, tool string, args hosttest.Args) {
	args["wait"], args["preview"] = 0, p.random.IntN(3) == 0
	proposed := p.call(agent, tool, args)
	if proposed.Status != action.Pending {
		return
	}
	if p.random.IntN(4) == 0 {
		p.call(agent, "wait_for", hosttest.Args{"id": proposed.ID, "offset": 0})
	}
	if p.random.IntN(3) == 0 {
		p.call(agent, "cancel_action", hosttest.Args{"id": proposed.ID})
		return
	}
	p.call(agent, "apply_patch", hosttest.Args{"patch_id": proposed.ID, "wait": 0})
	p.Approve(proposed.ID)
	p.note(agent, agent.Outcome(proposed.ID))
	p.applied = append(p.applied, proposed.ID)
}

func (p *seenPlay) step(n int) {
	agent := p.agent()
	edit := func(old string) hosttest.Args {
		return hosttest.Args{"path": p.name(), "old_string": old, "new_string": fmt.Sprint("anchor", n)}
	}
	switch p.random.IntN(14) {
	case 0, 1, 2:
		p.call(agent, "read_files", hosttest.Args{"files": []string{p.name(), p.name()}})
	case 3:
		p.call(agent, "search_files", hosttest.Args{"pattern": "<<", "limit": 1 + p.random.IntN(3), "offset": p.random.IntN(40)})
	case 4:
		p.call(agent, "search_files", hosttest.Args{"pattern": "<<", "path": p.name(), "limit": 3})
	case 5:
		p.call(agent, "list_directory", hosttest.Args{"depth": 2})
		p.call(agent, "find_files", hosttest.Args{"glob": "*.txt"})
	case 6, 7:
		p.patch(agent, "edit_files", hosttest.Args{"edits": []hosttest.Args{edit("anchor"), edit("anchor")}})
	case 8:
		p.patch(agent, "edit_files", hosttest.Args{"edits": []hosttest.Args{edit("anchor"), edit("nowhere")}})
	case 9:
		p.patch(agent, "write_file", hosttest.Args{"path": fmt.Sprintf("new%d.txt", n), "content": "the agent's own\n"})
	case 10:
		if len(p.applied) > 0 {
			// An undo may be refused, which sends nothing either.
			_, _ = p.Operator.Undo(p.applied[p.random.IntN(len(p.applied))])
		}
	case 11:
		_, _ = p.Operator.ViewFile(operator.FileRequest{Path: p.name()}) // the operator's own look counts for nothing
	case 12:
		p.Restart()
		p.agents = nil
	case 13:
		p.Dir = p.folders[1-slices.Index(p.folders[:], p.Dir)]
		hosttest.Check(p.t, p.Operator.OpenWorkspace(p.Dir))
		p.agents, p.applied = nil, nil
	}
}

func seenPaths(t *testing.T, o *operator.Operator, grant string) (paths []string) {
	t.Helper()
	files, err := o.Seen(grant)
	hosttest.Check(t, err)
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

func (p *seenPlay) compare(step int) {
	all := map[string]bool{}
	for grant, sent := range p.sent[p.Dir] {
		maps.Copy(all, sent)
		if got, want := seenPaths(p.t, p.Operator, grant), slices.Sorted(maps.Keys(sent)); !slices.Equal(got, want) {
			p.t.Fatalf("after step %d, a grant has seen %q, want %q", step, got, want)
		}
	}
	if got, want := seenPaths(p.t, p.Operator, ""), slices.Sorted(maps.Keys(all)); !slices.Equal(got, want) {
		p.t.Fatalf("after step %d, seen = %q, want %q", step, got, want)
	}
	name := fmt.Sprintf("f%d.txt", step%8)
	if history, err := p.Operator.FileHistory(name); err != nil || (history.Shown > 0) != all[name] {
		p.t.Fatalf("after step %d, the history of %s is %+v, %v; want shown = %v", step, name, history, err, all[name])
	}
}

func TestSeenAgreesWithWhatWasSent(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p := newSeenPlay(t, seed)
			for n := range 70 {
				p.step(n)
				p.compare(n)
			}
			if !slices.ContainsFunc(slices.Collect(maps.Values(p.sent[p.Dir])), func(sent map[string]bool) bool { return len(sent) > 0 }) {
				t.Error("the play sent nothing")
			}
		})
	}
}

func TestSeenCountsOnlyThePagesOfADiffThatWereSent(t *testing.T) {
	h := hosttest.Start(t, hosttest.Files{"a.txt": strings.Repeat("a long line of the first file\n", 3000), "b.txt": "b\n"})
	agent := h.Pair("plan")
	preview := agent.Call("apply_patch", hosttest.Args{"patch": "*** Begin Patch\n*** Delete File: a.txt\n*** Delete File: b.txt\n*** End Patch\n"})
	if got := seenPaths(t, h.Operator, ""); !slices.Equal(got, []string{"a.txt"}) {
		t.Errorf("after the first page, seen = %q, want a.txt alone", got)
	}
	agent.Call("wait_for", hosttest.Args{"id": preview.ID, "offset": 60_000})
	if got := seenPaths(t, h.Operator, ""); !slices.Equal(got, []string{"a.txt", "b.txt"}) {
		t.Errorf("after the last page, seen = %q, want both files", got)
	}
}

func TestSeenCountsAnAnswerOnceAndKeepsItsTime(t *testing.T) {
	h := hosttest.Start(t, hosttest.Files{"a.txt": "a\n", "b.txt": "b\n"})
	agent := h.Pair("code")
	agent.Call("read_files", hosttest.Args{"files": []hosttest.Args{{"path": "a.txt"}}})
	read, err := h.Operator.Seen("")
	hosttest.Check(t, err)
	id := agent.Call("edit_files", hosttest.Args{"wait": 0, "edits": []hosttest.Args{
		{"path": "a.txt", "old_string": "a", "new_string": "A"}, {"path": "b.txt", "old_string": "b", "new_string": "B"},
	}}).ID
	// The answer quotes b.txt twice: as left out, and under the comment.
	_, err = h.Operator.Approve(operator.ApproveRequest{
		ID: id, Only: change.Selection{"a.txt": nil}, Comments: []action.Comment{{Path: "b.txt", Line: 1, Text: "no"}},
	})
	hosttest.Check(t, err)
	agent.Call("wait_for", hosttest.Args{"id": id})
	if got, err := h.Operator.Seen(""); err != nil || len(got) != 2 || got[0].Last != read[0].Last || got[1].Reads != 1 {
		t.Errorf("got %+v, %v; want a.txt at %s, and b.txt once", got, err, read[0].Last)
	}
}

func TestSeenCountsTheProjectsOwnSkills(t *testing.T) {
	h := hosttest.Start(t, hosttest.Files{
		"skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies.\n---\nBody\n", "skills/tidy/Notes.md": "notes\n", "skills/tidy/unread.md": "u\n",
	})
	hosttest.Check(t, h.MountSkills(filepath.Join(h.Dir, "skills"), ledger.ByBridge))
	h.Local().Call("list_skills", nil)
	h.Local().Call("read_skill", hosttest.Args{"name": "tidy", "file": "notes.md"})
	if got, want := seenPaths(t, h.Operator, ""), []string{"skills/tidy/Notes.md", "skills/tidy/SKILL.md"}; !slices.Equal(got, want) {
		t.Errorf("seen = %q, want %q", got, want)
	}
}

func TestAnUndoneChangeNoLongerCounts(t *testing.T) {
	h := hosttest.Start(t, hosttest.Files{"a.txt": "a\n"})
	agent := h.Pair("code")
	id := agent.Call("write_file", hosttest.Args{"path": "a.txt", "content": "b\n", "wait": 0}).ID
	h.Approve(id)
	agent.Outcome(id)
	if files, err := h.Operator.SeenOrChanged([]string{agent.GrantID}); err != nil || len(files) != 1 || !files[0].Changed || files[0].Reads != 0 {
		t.Errorf("after the patch, got %+v, %v; want a.txt, changed and unread", files, err)
	}
	_, err := h.Operator.Undo(id)
	hosttest.Check(t, err)
	if files, err := h.Operator.SeenOrChanged([]string{agent.GrantID}); err != nil || len(files) != 0 {
		t.Errorf("after the undo, got %+v, %v; want none", files, err)
	}
	if _, err := h.Operator.Seen("grant_nobody"); fault.CodeOf(err) != fault.NotFound {
		t.Errorf("Seen of an unknown grant gave %v, want not_found", err)
	}
}
