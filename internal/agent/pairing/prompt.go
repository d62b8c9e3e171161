package pairing

import (
	"embed"
	"strings"
	"text/template"

	"arenabridge/internal/access"
	"arenabridge/internal/agent/pairing/client"
)

//go:embed prompts/*.txt
var promptFiles embed.FS

var prompts = template.Must(template.ParseFS(promptFiles, "prompts/*.txt"))

// Prompt returns what the operator pastes to an agent that has a shell. It is
// in Simplified Chinese for the language "zh", and in English otherwise.
func Prompt(language, publicURL, code string, scope access.Scope) (string, error) {
	name := "en.txt"
	if language == "zh" {
		name = "zh.txt"
	}
	var prompt strings.Builder
	err := prompts.ExecuteTemplate(&prompt, name, struct {
		access.Scope
		URL, Code, SHA256 string
	}{scope, publicURL, code, client.SHA256()})
	return prompt.String(), err
}
