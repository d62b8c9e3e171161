package admin_test

import (
	"strings"
	"testing"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/ledger"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

func TestAConsoleLinkSignsInOnce(t *testing.T) {
	h := hosttest.Start(t, nil)
	page, ticket, _ := strings.Cut(h.ConsoleURL(), "#ticket=")
	if got := hosttest.Post(t, page, nil, nil); got.Status != 200 || !strings.Contains(got.Header.Get("Content-Security-Policy"), "frame-ancestors 'none'") {
		t.Errorf("the page: %+v", got)
	}
	signIn := func() hosttest.Reply {
		return hosttest.Post(t, page+"admin/v1/signin", hosttest.Args{"ticket": ticket}, nil)
	}
	header := map[string]string{"Authorization": "Bearer " + signIn().Field("token")}
	if again := signIn(); again.Status != 401 {
		t.Errorf("a second sign-in: %+v", again)
	}

	call := func(method string, arg any) int {
		return hosttest.Post(t, page+"admin/v1/call/"+method, arg, header).Status
	}
	if call("Stop", "") != 200 || h.Events(ledger.Stopped)[0].Door != ledger.DoorConsole {
		t.Error("Stop was not recorded as the console's")
	}
	if unknown, unexported, malformed := call("Nothing", ""), call("mayWiden", ""), call("Show", 5); unknown != 404 || unexported != 404 || malformed != 400 {
		t.Errorf("got %d, %d and %d", unknown, unexported, malformed)
	}

	_, err := h.Operator.Token(operator.TokenRequest{Kind: "admin", Rotate: true})
	hosttest.Check(t, err)
	if got := call("Status", ""); got != 401 {
		t.Errorf("after rotating the admin token: %d", got)
	}
}
