package pairing_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"arenabridge/internal/access"
	"arenabridge/internal/agent/pairing"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/ledger"
)

type args = hosttest.Args

func TestMain(m *testing.M) { hosttest.Main(m) }

// A suitor is an agent on its way to a grant.
type suitor struct {
	t                              *testing.T
	url, code, verifier, challenge string
}

func invited(t *testing.T, h *hosttest.Host, tier string) suitor {
	invitation := h.Invite(operator.PairRequest{Tier: tier})
	verifier, challenge := hosttest.PKCE()
	return suitor{t, invitation.PublicURL, invitation.Code, verifier, challenge}
}

func (s suitor) request(tier string) hosttest.Reply {
	return hosttest.Post(s.t, s.url+"/pair/request", args{"code": s.code, "name": "tester", "tier": tier, "challenge": s.challenge}, nil)
}

func (s suitor) claim(id string) hosttest.Reply {
	return hosttest.Post(s.t, s.url+"/pair/claim", args{"pair_id": id, "verifier": s.verifier, "wait": 0}, nil)
}

func want(t *testing.T, reply hosttest.Reply, status int, says string) {
	t.Helper()
	if reply.Status != status || !strings.Contains(reply.Body, says) {
		t.Errorf("got %d %s, want %d with %q", reply.Status, reply.Body, status, says)
	}
}

func TestPairingSurvivesRepeatsButNotStrangers(t *testing.T) {
	h := hosttest.Start(t, nil)
	agent := invited(t, h, "code")
	stranger := agent
	stranger.verifier, stranger.challenge = hosttest.PKCE()

	want(t, agent.request("exec"), 403, "above")
	asked := agent.request("")
	id := asked.Field("pair_id")
	want(t, agent.request(""), 200, asked.Body)
	want(t, stranger.request(""), 403, "used already")
	want(t, agent.claim(id), 202, "pending")
	if shown := h.Show(id).Pairing; shown.Check != asked.Field("check") || shown.Tier != access.TierCode {
		t.Errorf("the operator sees %+v, and the agent %s", shown, asked.Body)
	}

	if _, err := h.Operator.Approve(operator.ApproveRequest{ID: id, Tier: "exec"}); err == nil {
		t.Error("approved above the request")
	}
	_, err := h.Operator.Approve(operator.ApproveRequest{ID: id, Tier: "plan"})
	hosttest.Check(t, err)
	want(t, stranger.claim(id), 403, "verifier")
	granted := agent.claim(id)
	want(t, granted, 200, `"tier":"plan"`)
	want(t, agent.claim(id), 200, granted.Body)

	want(t, hosttest.Post(t, agent.url+"/nowhere", nil, map[string]string{"Authorization": "Bearer " + granted.Field("token")}), 404, "no route")
	want(t, agent.claim(id), 403, "has been used")
	log, _ := json.Marshal(h.Events(""))
	if strings.Contains(string(log), agent.code) || strings.Contains(string(log), granted.Field("token")) {
		t.Error("the ledger holds a code or a token")
	}
}

func TestADeniedOrRevokedPairingSaysSo(t *testing.T) {
	h := hosttest.Start(t, nil)
	denied, revoked := invited(t, h, "ask"), invited(t, h, "ask")
	deniedID, revokedID := denied.request("").Field("pair_id"), revoked.request("").Field("pair_id")
	_, err := h.Operator.Deny(operator.DenyRequest{ID: deniedID, Reason: "wrong digits"})
	hosttest.Check(t, err)
	hosttest.Check(t, h.Operator.RevokeAll())
	want(t, denied.claim(deniedID), 403, "wrong digits")
	want(t, revoked.claim(revokedID), 403, "cancelled")
	if _, err := h.Operator.Approve(operator.ApproveRequest{ID: revokedID}); err == nil {
		t.Error("a pairing outlived its code")
	}
}

func TestGuessingIsLimitedWithoutLockingOutAGoodCode(t *testing.T) {
	h := hosttest.Start(t, nil)
	agent := invited(t, h, "ask")
	guesser := agent
	guesser.code = "AAAA-AAAA-AAAA-AAAA"
	want(t, guesser.request(""), 403, "wrong")
	for range 50 {
		guesser.request("")
	}
	want(t, guesser.request(""), http.StatusTooManyRequests, "too many")
	want(t, agent.request("code"), 403, "above")
	want(t, agent.request(""), 200, "pair_id")
	if recorded := len(h.Events(ledger.PairingRefused)); recorded == 0 || recorded > 15 {
		t.Errorf("%d refusals are in the ledger", recorded)
	}
}

func TestMalformedRequestsSpendNothing(t *testing.T) {
	agent := invited(t, hosttest.Start(t, nil), "ask")
	url := agent.url + "/pair/request"
	want(t, hosttest.Post(t, url, "text", nil), 400, "JSON")
	want(t, hosttest.Post(t, url, args{"code": agent.code, "challenge": "short"}, nil), 400, "SHA-256")
	want(t, hosttest.Post(t, url, args{"name": strings.Repeat("x", 5000)}, nil), 413, "limit")
	want(t, agent.request("root"), 400, "no tier")
	want(t, agent.request(""), 200, "pair_id")
}

func TestThePromptNamesTheClientThatIsServed(t *testing.T) {
	invitation := hosttest.Start(t, nil).Invite(operator.PairRequest{Tier: "ask"})
	served := hosttest.Post(t, invitation.PublicURL+"/client.py", nil, nil).Body
	for _, part := range []string{fmt.Sprintf("%x", sha256.Sum256([]byte(served))), "pair " + invitation.PublicURL + " " + invitation.Code} {
		if !strings.Contains(invitation.Prompt, part) {
			t.Errorf("the prompt lacks %q", part)
		}
	}
}

func TestThePromptIsTrueToTheTier(t *testing.T) {
	for _, language := range []string{"en", "zh"} {
		seen := map[string]bool{}
		for _, terms := range [][2]string{{"ask"}, {"plan"}, {"code"}, {"exec", "approve"}, {"exec", "sandbox"}, {"exec", "open"}} {
			scope, _ := access.ParseScope(terms[0], terms[1])
			prompt, err := pairing.Prompt(language, "https://a.example", "CODE", scope)
			hosttest.Check(t, err)
			if strings.Contains(prompt, "`patch`") != (terms[0] != "ask") || strings.Contains(prompt, "`run ") != (terms[0] == "exec") ||
				strings.Contains(prompt, "配对") != (language == "zh") || seen[prompt] || len(prompt) > 2400 {
				t.Errorf("%s, %v:\n%s", language, terms, prompt)
			}
			seen[prompt] = true
		}
	}
}
