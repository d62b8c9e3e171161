//go:build e2e && linux

package e2e

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var screenshots = flag.String("screenshots", "", "the guide's `folder`, to retake its pictures")

// TestTheGuideLeadsToAFirstPatch follows "Your first patch" in the real window, in each language.
func TestTheGuideLeadsToAFirstPatch(t *testing.T) {
	for _, language := range []string{"en", "zh"} {
		t.Run(language, func(t *testing.T) { followGuide(t, language) })
	}
}

func followGuide(t *testing.T, language string) {
	in := func(english, chinese string) string {
		return map[string]string{"en": english, "zh": chinese}[language]
	}
	m := newDesktop(t)
	m.useEdge()
	w := m.openWindow()
	dress := func() { w.dress(language, "light", 1100, 700) }
	capture := func(folder, name string) {
		if folder != "" {
			m.run("xdotool", "mousemove", "0", "0")
			dress()
			check(t, os.MkdirAll(filepath.Join(folder, language, "images"), 0o755))
			w.capture(filepath.Join(folder, language, "images", name+".png"))
		}
	}
	approve := in("Approve", "批准")
	ready := `probe.locate(` + toJSON(approve) + `)`
	dress()

	t.Log("the guide opens inside the app, with its pictures, and its links work")
	w.click(in("New here? Read the guide", "第一次用？看看使用指南"))
	w.see(in("Let the agent in", "放智能体进来"))
	w.until(`[...document.querySelectorAll("article img")].filter((image) => image.naturalWidth > 0).length === 3 || ` + toJSON(*screenshots != ""))
	capture(*gallery, "guide")
	w.click(in("Undo", "撤销"))
	w.see(in("What can't be undone", "哪些无法撤销"))
	w.eval(`[...document.querySelectorAll("article a")].at(-1).click()`, nil)
	w.see("How long backups are kept")
	capture(*gallery, "reference")
	w.press("Escape")
	w.closed()

	w.click(in("Try the sample project", "试用示例项目"))
	w.see("bill.py")
	task := in("Find out why the test fails, and propose a fix.", "找出测试失败的原因，并提交一个修复补丁。")
	w.click(in("The agent’s task", "智能体的任务"))
	w.eval(`document.execCommand("insertText", false, `+toJSON(task)+`)`, nil) // xdotool drops Chinese characters
	capture(*screenshots, "start")
	w.click(in("Connect", "连接"))
	w.click(in("I understand, connect", "我已了解，连接"))
	w.see(in("Now invite your agent", "现在邀请你的智能体"), in("Online", "在线"))
	var prompt string
	w.eval(`document.querySelector("textarea").value`, &prompt)
	if !strings.Contains(prompt, task) {
		t.Errorf("the prompt lacks the task %q:\n%s", task, prompt)
	}

	agent := followPrompt(t, prompt)
	w.see(agent.digits)
	w.until(ready)
	capture(*screenshots, "pairing")
	w.click(approve)
	if status := agent.pairing.exitCode(); status != 0 {
		t.Fatalf("pairing ended with status %d: %s", status, &agent.pairing.stderr)
	}

	agent.expect(0, "def split", "read", "bill.py", "test_bill.py")
	summary := in("Share out the cents that are left over", "把除不尽的几分钱也分摊出去")
	agent.edit(summary, "bill.py", "    share = cents // people\n    return [share] * people\n",
		"    share, left = divmod(cents, people)\n    return [share + 1] * left + [share] * (people - left)\n")
	w.see(summary, "divmod")
	w.until(ready + ` && document.querySelector(".code .keyword")`)
	capture(*screenshots, "review")
	w.click(approve)
	w.until(`!` + ready)
	agent.expect(0, "divmod", "read", "bill.py")

	w.click(in("Changes", "改动"))
	w.click(in("Undo all", "全部撤销"))
	w.see(in("Exactly this will be written", "将写入的正是以下内容"))
	capture(*screenshots, "undo")
	w.click(in("Undo", "撤销"))
	w.closed()
	agent.expect(0, "cents // people", "read", "bill.py")

	t.Log("F1 opens the part about the tab")
	w.click(in("Activity", "活动"))
	w.press("F1")
	w.until(`document.querySelector("dialog .scroll")?.scrollTop > 0`)
	w.see(in("See what an agent did", "查看智能体做过什么"))
	capture(*gallery, "part")
	w.look("guide")
}
