//go:build e2e && linux

package e2e

import (
	"testing"

	"arenabridge/internal/workspace/mask/masktest"
)

func TestTheOperatorSeesTheMaskAtWork(t *testing.T) {
	t.Parallel()
	s, d := newScene(t), masktest.New(1)
	token, password := d.Token(), d.Password()
	key, _ := d.PrivateKey()
	s.project.write("config.py", "DEBUG = True\nTOKEN = \""+token+"\"  # 令牌\nURL = \"postgres://app:"+password+"@db/app\"\nKEY = \"\"\"\n"+key+"\"\"\"\n")

	s.click("Connect")
	s.see("2 files hold secrets")
	s.eval(`document.querySelector("dialog summary").click()`, nil)
	s.see(".env Protected whole", "config.py 3 secrets hidden")
	s.look("secrets-survey")
	s.click("I understand, connect")
	agent := s.pair(s.prompt())
	agent.expect(0, "3 secret values are hidden", "read", "config.py")

	s.click("Activity")
	s.see("Read config.py 3 secrets hidden")
	s.look("secrets-activity")

	s.click("Settings")
	s.click("Protected files")
	s.fill("Secret", "not-yet-saved")
	s.click("config.py")
	s.see("the 3 secrets marked in this file")
	s.until(`[...document.querySelectorAll(".secret")].map((mark) => mark.textContent).join("").startsWith(` + toJSON(token+password) + `)`)
	s.look("secrets-viewer")
	s.click("Not a secret: line 3")
	s.see("the 2 secrets marked in this file")
	agent.expect(0, password, "read", "config.py")
	s.click("Show agents this whole file")
	s.see("This file is exempt")
	s.until(`!document.querySelector(".secret")`)
	agent.expect(0, token, "read", "config.py")
	s.click("Change in Settings")
	s.see("False alarms")
	s.until(`[...document.querySelectorAll("main textarea")].map(({ value }) => value).join().match(/^not-yet-saved,,.*config\.py,\d{12}$/)`)
	s.look("secrets-settings")
}
