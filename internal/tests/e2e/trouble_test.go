//go:build e2e && linux

package e2e

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
)

func TestConnectionTrouble(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	edge := m.useEdge()
	ring := m.copyPackage("container/ring")
	_, p := m.openConsole(ring.root)

	t.Log("a connection can be called off while it starts")
	edge.SetSilent(true)
	p.confirm("Connect", "I understand, connect")
	p.see("Opening the connection")
	p.click("Cancel")
	p.see("Not connected", "Pick a folder")
	edge.SetSilent(false)

	t.Log("when the clipboard refuses, there is a box to copy from")
	p.call("Browser.setPermission", object{"permission": object{"name": "clipboard-write"}, "setting": "denied"}, nil)
	p.confirm("Connect", "I understand, connect")
	p.see("The clipboard didn’t take the text")
	p.seeNo("on your clipboard")
	p.look("copy-by-hand")
	p.pair(p.prompt())

	t.Log("switching folders asks first")
	p.click("Switch folder")
	p.click("Try the sample project")
	p.see("Switch folders and end the work here?", "Paired agents are shut out")
	p.look("switching")
	p.press("Escape")

	t.Log("a dropped link shows, and a tunnel that comes back elsewhere says so")
	edge.SetDown(true)
	p.see("Reconnecting")
	p.look("reconnecting")
	p.press("F1")
	p.see("Find your message below")
	p.look("guide-trouble")
	p.press("Escape")
	edge.Forget()
	edge.SetDown(false)
	p.see("The address is new", "client.py move")
	p.look("new-prompt")
	p.click("Grants")
	p.confirm("Issue another code…", "Issue code")
	p.see("Now invite your agent", "client.py move") // the first agent has yet to be told

	t.Log("a connector's pairing names where access would go, and can be let in lower")
	p.click("ChatGPT or claude.ai")
	var shown []string
	p.eval(`["Connector URL", "Pairing code"].map(label => document.querySelector("[aria-label='" + label + "'] .mono").innerText)`, &shown)
	authorize(t, shown[0], shown[1], "https://stranger.example/callback")
	p.see("asks to pair", "stranger.example", "doesn’t know this address")
	p.click("Ask")
	p.look("pairing-oauth")
	p.click("Approve")
	p.click("Grants")
	p.until(`/Connector #\w+ Ask/.test(probe.text())`)
}

// authorize does what a connector and its user's browser do, up to the operator's approval.
func authorize(t testing.TB, connectorURL, code, redirect string) {
	get := func(response *http.Response, err error) (answer map[string]any) {
		check(t, err)
		defer response.Body.Close()
		check(t, json.NewDecoder(response.Body).Decode(&answer))
		return answer
	}
	server := get(http.Get(strings.TrimSuffix(connectorURL, "/mcp") + "/.well-known/oauth-authorization-server"))
	client := get(http.Post(server["registration_endpoint"].(string), "application/json",
		strings.NewReader(toJSON(object{"client_name": "Connector", "redirect_uris": []string{redirect}}))))
	challenge := sha256.Sum256([]byte(strings.Repeat("v", 43)))
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server["authorization_endpoint"].(string)+"?"+url.Values{
		"client_id": {client["client_id"].(string)}, "redirect_uri": {redirect}, "response_type": {"code"}, "resource": {connectorURL},
		"code_challenge": {base64.RawURLEncoding.EncodeToString(challenge[:])}, "code_challenge_method": {"S256"},
	}.Encode(), strings.NewReader(url.Values{"pairing_code": {code}}.Encode()))
	check(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultTransport.RoundTrip(request) // follows no redirect
	check(t, err)
	check(t, response.Body.Close())
}

// TestDamagedHistory shows a patch that a crash cut short, and one that was
// pruned. A kill can't be timed from here, so the state folder is put as each would leave it.
func TestDamagedHistory(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.useEdge()
	ring := m.copyPackage("container/ring")
	bridge, p := m.openConsole(ring.root)
	agent := p.connect()
	pruned := agent.propose("write_file", object{"path": "old.txt", "content": "old\n"})
	p.click("Approve")
	agent.expect(0, "old.txt", "wait", pruned)
	unsure := agent.edit("Reword", "ring.go", "circular lists", "lists with no end")
	p.see("Reword")
	p.click("Approve")
	agent.expect(0, "ring.go", "wait", unsure)
	bridge.stop()

	state := filepath.Join(m.home, "state")
	for id, phase := range map[string]string{pruned: "pruned", unsure: "applying"} {
		records, _ := filepath.Glob(filepath.Join(state, "*", "*", "*", id+".applied.zip"))
		if len(records) != 1 {
			t.Fatalf("found the records %v of %s", records, id)
		}
		check(t, os.Rename(records[0], strings.Replace(records[0], ".applied.", "."+phase+".", 1)))
	}
	log, err := ledger.Open(filepath.Join(state, ledger.FileName), &notify.Hub{})
	check(t, err)
	_, err = log.DB.Exec(`DELETE FROM blobs WHERE instr(key, ?1);
		UPDATE actions SET status = 'running', ended_at = '', view = json_remove(json_set(view, '$.status', 'running'), '$.ended') WHERE id = ?2`,
		pruned, unsure)
	check(t, err)
	check(t, log.Close())
	ring.write("ring.go", strings.Replace(ring.read("ring.go"), "lists with no end", "rings, by hand", 1))

	_, p = m.openConsole(ring.root)
	p.click("Activity")
	p.click("Outcome unknown")
	p.see("The patch’s version", "lists with no end", "On disk now", "rings, by hand")
	p.look("unknown")
	p.click("Back to the timeline")
	p.click("Patch old.txt")
	p.see("The diff was pruned", "can’t be undone")
	p.look("pruned")
}
