//go:build e2e && linux

package e2e

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// A devtools is a connection to a debugging port. WebKit's protocol is
// Chromium's, with each message wrapped in one addressed to a target.
type devtools struct {
	t      testing.TB
	conn   *websocket.Conn
	target string // WebKit only
	lastID int
}

type message struct {
	ID     int             `json:"id"`
	Method string          `json:"method"`
	Result json.RawMessage `json:"result"`
	Error  json.RawMessage `json:"error"`
	Params struct {
		Message    string `json:"message"`
		TargetInfo struct {
			TargetID string `json:"targetId"`
			Type     string `json:"type"`
		} `json:"targetInfo"`
	} `json:"params"`
}

type object = map[string]any

func dialDevtools(t testing.TB, url string) *devtools {
	t.Helper()
	conn, _, err := websocket.Dial(t.Context(), url, nil)
	check(t, err)
	conn.SetReadLimit(64 << 20)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return &devtools{t: t, conn: conn}
}

func (d *devtools) read() (m message) {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	check(d.t, wsjson.Read(ctx, d.conn, &m))
	return m
}

func (d *devtools) awaitTarget() {
	for d.target == "" {
		if m := d.read(); m.Method == "Target.targetCreated" && m.Params.TargetInfo.Type == "page" {
			d.target = m.Params.TargetInfo.TargetID
		}
	}
}

// call sends a command, and decodes its answer into result unless that is nil.
func (d *devtools) call(method string, params object, result any) {
	d.t.Helper()
	d.lastID += 2
	request := object{"id": d.lastID, "method": method, "params": params}
	if d.target != "" {
		request = object{"id": d.lastID - 1, "method": "Target.sendMessageToTarget",
			"params": object{"targetId": d.target, "message": toJSON(request)}}
	}
	check(d.t, wsjson.Write(context.Background(), d.conn, request))
	for {
		m := d.read()
		if m.Method == "Target.dispatchMessageFromTarget" {
			check(d.t, json.Unmarshal([]byte(m.Params.Message), &m))
		}
		switch {
		case method == "Runtime.evaluate" && strings.Contains(string(m.Error), "navigated"): // the page was reloading
			d.call(method, params, result)
			return
		case m.Error != nil:
			d.t.Fatalf("%s: %s", method, m.Error)
		case m.ID == d.lastID && result == nil:
			return
		case m.ID == d.lastID:
			check(d.t, json.Unmarshal(m.Result, result))
			return
		}
	}
}

// eval evaluates JavaScript, and decodes its value into result unless that is nil.
func (d *devtools) eval(expression string, result any) {
	d.t.Helper()
	var answer struct {
		Result struct {
			Value       json.RawMessage `json:"value"`
			Description string          `json:"description"`
		} `json:"result"`
		WasThrown        bool            `json:"wasThrown"`
		ExceptionDetails json.RawMessage `json:"exceptionDetails"`
	}
	d.call("Runtime.evaluate", object{"expression": expression, "returnByValue": true}, &answer)
	if answer.WasThrown || answer.ExceptionDetails != nil {
		d.t.Fatalf("%.200s: %s", expression, answer.Result.Description)
	}
	if result != nil && answer.Result.Value != nil {
		check(d.t, json.Unmarshal(answer.Result.Value, result))
	}
}

func toJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
