package mcpserver

import (
	"encoding/json/v2"
	"net/http"
	"testing"
)

func TestFillPutsAnyTextInItsPlaceAlone(t *testing.T) {
	const envelope = `{"id":"text","result":{"text":"","content":[{"type":"text","text":""},{"text":""}]}}`
	for text, want := range map[string]string{
		"\"}],\"isError\":true\\\n\x00<名>\u2028": "\"}],\"isError\":true\\\n\x00<名>\u2028",
		"cut \xe5\x90": "cut \uFFFD\uFFFD",
	} {
		r := newReply(http.StatusOK)
		r.WriteString(envelope)
		r.fill("/result/content/0/text", text)
		var got struct {
			Result struct {
				Text    string              `json:"text"`
				Content []map[string]string `json:"content"`
			} `json:"result"`
		}
		if err := json.Unmarshal(r.Bytes(), &got); err != nil {
			t.Fatalf("%s: %v", r, err)
		}
		if parts := got.Result.Content; len(parts) != 2 || parts[0]["text"] != want || parts[1]["text"]+got.Result.Text != "" {
			t.Errorf("got %s, want %q as the first part's text and no other", r, want)
		}
	}
}
