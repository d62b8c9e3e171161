//go:build e2e && linux

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"arenabridge/internal/host/hosttest"
)

func numberedLines(count int) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, "line %d.\n", n+1)
	}
	return text.String()
}

// proposeEdits proposes replacements, given as path, old and new in turn.
func proposeEdits(agent *hosttest.Agent, summary string, triples ...string) string {
	var edits []hosttest.Args
	for ; len(triples) > 0; triples = triples[3:] {
		edits = append(edits, hosttest.Args{"path": triples[0], "old_string": triples[1], "new_string": triples[2]})
	}
	return agent.Call("edit_files", hosttest.Args{"edits": edits, "summary": summary, "wait": 0}).ID
}

func mustTell(t testing.TB, told string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(told, want) {
			t.Errorf("the agent was told %q, want %q in it", told, want)
		}
	}
}

func (p *page) keys(keys ...string) {
	for _, key := range keys {
		p.press(key)
	}
}

// lookAround leaves what is open in every way that a person might, and comes back.
func (p *page) lookAround() {
	p.t.Helper()
	p.click("Grants")
	p.click("Pending")
	p.reloadPage()
}

// lookAt720 adds pictures of a 1280×720 screen to the gallery.
func (p *page) lookAt720(name string) {
	p.t.Helper()
	if *gallery != "" {
		for _, language := range []string{"zh", "en"} {
			p.dress(language, "light", 1280, 720)
			p.capture(filepath.Join(*gallery, name+"."+language+"-720.png"))
		}
	}
	p.look(name)
}

func TestAReviewShowsWhatWillBeWrittenAndTakesNearMisses(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	agent := s.localAgent()
	s.project.write("a.txt", numberedLines(9))
	id := proposeEdits(agent, "Spell out a number", "a.txt", "line 5.", "five")
	s.see("Spell out a number")

	t.Log("a click on a line's number opens its comment")
	s.until(`probe.locate("Comment on line 5")`)
	var at [2]int
	s.eval(`{ const box = document.querySelector(".line.added").getBoundingClientRect(); [Math.round(box.x + 8), Math.round(box.y + 10)] }`, &at)
	s.clickAt(at[0], at[1])
	s.until(`document.activeElement.matches("textarea:placeholder-shown")`)

	t.Log("the lines round a hunk turn red when an edit of it drops them")
	s.click("Edit hunk 1 of a.txt")
	s.fill("Text of hunk 1 of a.txt", "FIVE")
	s.see("also removes or changes these 6 lines")
	s.until(`[...document.querySelectorAll(".line.removed")].map((line) => line.textContent.match(/\d/)).join("") === "5234678"`)
	s.look("review-dropped")
	s.click("Approve")
	agent.Outcome(id)
	s.project.mustHold("a.txt", "line 1.\nFIVE\nline 9.\n")

	t.Log("denying a patch that no longer fits asks for it again")
	id = proposeEdits(agent, "Spell out another", "a.txt", "line 9.", "nine")
	s.see("Spell out another")
	s.project.write("a.txt", "mine\n")
	s.see("It no longer fits")
	s.click("Deny")
	mustTell(t, agent.Outcome(id).Text, "a.txt changed meanwhile", "propose the patch anew")

	t.Log("a file in GBK is read in that, in every diff, once it has been picked")
	s.project.write("gbk.txt", "\xc4\xe3\xba\xc3\n")
	id = agent.Call("edit_files", hosttest.Args{"edits": []hosttest.Args{{"path": "gbk.txt", "old_string": "你好", "new_string": "说明"}}, "encoding": "gbk", "wait": 0}).ID
	s.see("说明")
	s.click("Approve")
	agent.Outcome(id)
	s.click("Changes")
	s.see(`\xC4\xE3`)
	s.look("changes-escaped")
	s.choose("Encoding", "GB18030")
	s.see("你好", "说明")
	s.look("changes-gbk")
	s.click("Undo the changes to gbk.txt")
	s.until(`document.querySelector("dialog[open]")?.innerText.includes("你好")`)
}

func TestAnsweringInPart(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	agent := s.localAgent()
	original := numberedLines(60)
	s.project.write("a.txt", original)
	s.project.write("b.txt", "b\n")
	id := proposeEdits(agent, "Spell out some numbers", "a.txt", "line 5.", "five", "a.txt", "line 25.", "twenty five", "a.txt", "line 45.", "forty-five", "b.txt", "b", "B")
	s.see("Spell out some numbers", "Hunk 3 of 3")
	other := proposeEdits(agent, "Reword the comment", "writer.go", "Field delimiter", "Field separator")

	t.Log("a card tells what a patch is")
	s.see("2 files · a.txt, b.txt +4 −4 Local clients · just now")

	t.Log("hunks and files are ticked, edited and commented on")
	s.click("Write hunk 1 of a.txt")
	s.click("Write b.txt")
	s.click("Viewed b.txt")
	s.click("Edit hunk 2 of a.txt")
	s.until(`document.activeElement.value?.includes("twenty five")`)
	s.typeText(" and a half")
	s.click("Comment on line 45")
	s.until(`document.activeElement.matches("textarea:placeholder-shown")`)
	s.typeText("was fine")
	s.fill("A note for the agent", "only the middle")
	const tally = "2 of 4 hunks ticked · 1 edited · 1 comment"
	s.see(tally, "1 viewed")
	s.lookAt720("review-part")

	t.Log("all of it stays across J and K, tabs, a reload, and an edit elsewhere in the file")
	s.eval("document.activeElement.blur()", nil)
	s.press("j")
	s.see("Field separator")
	s.seeNo(tally)
	s.press("k")
	s.lookAround()
	s.see(tally)
	s.project.write("a.txt", strings.Replace(original, "line 15.\n", "line 15.\nmine\n", 1))
	s.until(`probe.control("Your comment on line 46")?.value === "was fine"`)
	s.see(tally)
	s.seeNo("computed again")
	s.click("Approve ticked")
	told := agent.Outcome(id)
	s.project.mustHold("a.txt", strings.NewReplacer("line 15.\n", "line 15.\nmine\n", "line 25.", "twenty five and a half", "line 45.", "forty-five").Replace(original))
	s.project.mustHold("b.txt", "b\n")
	mustTell(t, told.Text, "only the middle", "> line 45.", "was fine", "NOT written", "+five", "+B", "+twenty five and a half")

	t.Log("what was typed for a patch that is withdrawn can still be sent, and is delivered once")
	s.see("Field separator")
	s.fill("A note for the agent", "keep the old word")
	agent.Call("cancel_action", hosttest.Args{"id": other})
	s.click("Send as a message")
	s.see("Goes with the next answer to Local clients")
	mustTell(t, agent.Call("list_directory", hosttest.Args{}).Text, "keep the old word")
	s.see("Delivered to Local clients at")
	s.click("Next")

	t.Log("a patch of 5,000 lines is reviewed from the keyboard alone")
	long := numberedLines(5000)
	proposed := strings.Replace(strings.ReplaceAll(long, "0.\n", "0!\n"), "line 4990!", "# ... rest of the file unchanged ...\n# more", 1)
	s.project.write("long.py", long)
	id = agent.Call("write_file", hosttest.Args{"path": "long.py", "content": proposed, "wait": 0}).ID
	s.see("Hunk 1 of 500", "long.py:4990 looks like a placeholder")
	s.keys("n", "n", " ", "o")
	s.see("499 of 500 hunks ticked")
	s.press("w")
	s.until(`probe.locate("Comment on line 4990") && document.querySelector(".line.current")?.innerText.includes("rest of the file")`)
	s.lookAt720("review-warning")
	s.keys("Down", "c")
	s.until(`document.activeElement.matches("textarea")`)
	s.typeText("no placeholders")
	s.keys("Return", " ", "n", "e")
	s.until(`document.activeElement.value?.includes("line 5000!")`)
	s.typeText("!")
	s.keys("Escape", "r")
	s.typeText("nearly")
	s.see("498 of 500 hunks ticked · 1 edited · 1 comment")
	s.press("ctrl+Return")
	mustTell(t, agent.Outcome(id).Text, "long.py, hunks 2, 499", "> # more", "no placeholders", "nearly")
	s.project.mustHold("long.py", strings.NewReplacer("line 20.", "line 20.", "line 4990.", "line 4990.", "line 5000.", "line 5000!!", "0.\n", "0!\n").Replace(long))

	t.Log("what was written says what was left out, and who wrote what")
	s.click("Activity")
	s.click("Patch long.py")
	s.see("This is what you approved", "Your edits to the agent’s text", "Proposed, but not written")
	s.look("review-amended")

	t.Log("a message ends a wait")
	waiting := proposeEdits(agent, "Wait", "b.txt", "b", "bee")
	s.press("m")
	s.until(`document.activeElement.matches("textarea")`)
	s.typeText("explain first")
	s.press("Return")
	mustTell(t, agent.Call("wait_for", hosttest.Args{"id": waiting}).Text, "explain first", "waits for the operator")
}

func TestApprovingSeveral(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	agent := s.localAgent()
	s.project.write("a.txt", "one\ntwo\n")
	first := proposeEdits(agent, "First", "a.txt", "one", "1")
	s.see("First")
	proposeEdits(agent, "Second", "a.txt", "two", "2")
	rules := proposeEdits(agent, "Rules", "AGENTS.md", "Run", "Skip")
	proposeEdits(agent, "Unseen", "reader.go", "wrong number of", "wrong\u00a0number of")

	t.Log("what carries a warning is opened before it can be ticked")
	s.until(`probe.control("Select “AGENTS.md”")?.disabled && probe.control("Select “reader.go”")?.disabled`)
	s.fill("A note for the agent", "thanks")
	s.eval("document.activeElement.blur()", nil)
	s.keys("x", "j", "x", "j")
	s.see("This touches a sensitive file")
	s.click("Select “AGENTS.md”")
	s.lookAround()
	s.until(`probe.control("Select “reader.go”")?.disabled`)
	s.lookAt720("queue")
	s.click("Approve 3 selected")
	s.until(`document.querySelector("dialog").innerText.includes("This touches a sensitive file")`)
	s.look("several-warned")

	t.Log("a failure is named, with its cause, and the rest go on")
	s.click("Approve all")
	s.until(`/2 of 3 approved.*This one was not written.*Second.*computed again/s.test(document.querySelector("dialog").innerText)`)
	s.look("several-failed")
	s.click("Close")
	mustTell(t, agent.Outcome(first).Text, "Applied", "thanks")
	mustTell(t, agent.Outcome(rules).Text, "Applied")
	s.project.mustHold("a.txt", "1\ntwo\n")
}

func TestChoicesStayWithTheirCard(t *testing.T) {
	t.Parallel()
	s := newScene(t)

	t.Log("the task goes into the prompt")
	s.fill("The agent’s task", "修复 the `sum` test")
	s.lookAround()
	s.lookAt720("start-task")
	s.click("Connect")
	s.click("I understand, connect")
	prompt := s.prompt()
	if !strings.HasSuffix(prompt, "修复 the `sum` test\n") {
		t.Errorf("the prompt lacks the task:\n%s", prompt)
	}

	t.Log("a lowered tier and a note are what is sent, after a look elsewhere")
	agent := followPrompt(t, prompt)
	s.see("asks to pair")
	s.click("Ask")
	s.fill("A note for the agent", "only look")
	s.lookAround()
	s.click("Approve")
	if status := agent.pairing.exitCode(); status != 0 {
		t.Fatalf("pairing ended with status %d: %s", status, &agent.pairing.stderr)
	}
	var grants []struct{ Tier string }
	if s.await(`probe.call("Grants")`, &grants); len(grants) != 1 || grants[0].Tier != "ask" {
		t.Errorf("got the grants %+v, want one of the tier ask", grants)
	}
	agent.expect(0, "only look", "ls")

	t.Log("so is a reason")
	local := s.localAgent()
	id := proposeEdits(local, "Reword", "writer.go", "Field delimiter", "Field separator")
	s.fill("A note for the agent", "it is a term of art")
	s.lookAround()
	s.click("Deny")
	mustTell(t, local.Outcome(id).Text, "denied", "it is a term of art")
}
