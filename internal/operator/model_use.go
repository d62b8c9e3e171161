package operator

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"time"

	"arenabridge/internal/agent/gateway"
	"arenabridge/internal/agent/modelrun"
	"arenabridge/internal/host"
	"arenabridge/internal/platform/jsonform"
)

// A ModelTest is a model's answer to one short request.
type ModelTest struct {
	Reply        string `json:"reply"`
	DurationMS   int64  `json:"duration_ms"`
	InputTokens  *int   `json:"input_tokens"` // null if the model didn't say
	OutputTokens *int   `json:"output_tokens"`
}

// TestModel asks a model for one tool call, and fails unless it makes it. It costs a few tokens, and is on the record.
func (o *Operator) TestModel(alias string) (ModelTest, error) {
	if o.host.Stopped() {
		return ModelTest{}, host.ErrStopped
	}
	began := time.Now()
	reply, usage, err := modelrun.Probe(o.host.Context(), o.host.Gateway, alias, o.by)
	return ModelTest{Reply: reply, DurationMS: time.Since(began).Milliseconds(), InputTokens: usage.Input, OutputTokens: usage.Output}, err
}

// ModelUsage returns each alias's use over the last so many days, or for 0,
// ever. It changes with the topic "models". The single requests are the events of type "model.finished".
func (o *Operator) ModelUsage(days int) ([]gateway.Total, error) {
	var since time.Time
	if days > 0 {
		since = time.Now().AddDate(0, 0, -days)
	}
	return o.host.Gateway.Totals(since)
}

// IDESettings are what to enter in an IDE to use one model through the gateway. They hold the api token.
type IDESettings struct {
	ModelID string `json:"model_id"`
	APIKey  string `json:"api_key"`
	BaseURL string `json:"base_url"` // for TRAE with Full URL off, and for OpenAI's SDKs
	FullURL string `json:"full_url"` // for WorkBuddy
	// WorkBuddy is the content of its models.json; TRAE is the fields of its form, one a line.
	WorkBuddy string `json:"workbuddy"`
	TRAE      string `json:"trae"`
}

// ModelSettings returns the settings that point WorkBuddy or TRAE at a model.
func (o *Operator) ModelSettings(alias string) (IDESettings, error) {
	model, err := o.host.Gateway.Model(alias)
	if err != nil {
		return IDESettings{}, err
	}
	s := IDESettings{ModelID: model.Alias, APIKey: o.host.APIToken.Token(), BaseURL: o.host.URLs.API + "/v1"}
	s.FullURL = s.BaseURL + "/chat/completions"
	file, err := json.Marshal(map[string]any{"models": []any{map[string]any{
		"id": s.ModelID, "name": s.ModelID + " (ArenaBridge)", "vendor": "OpenAI", "url": s.FullURL, "apiKey": s.APIKey, "supportsToolCall": true,
	}}}, jsonform.Stable, jsontext.WithIndent("  "))
	s.WorkBuddy = string(file)
	s.TRAE = "API Format: OpenAI Chat Completions\nCustom Request URL: " + s.BaseURL + "\nFull URL: off\nModel ID: " + s.ModelID + "\nAPI Key: " + s.APIKey
	return s, err
}
