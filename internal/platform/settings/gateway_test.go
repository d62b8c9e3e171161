package settings

import (
	"errors"
	"testing"
)

func TestAModelIsTidiedOrRefused(t *testing.T) {
	for given, want := range map[string]string{
		" HTTPS://API.example.com/v1/ ":              "https://api.example.com/v1",
		"http://LocalHost:11434/v1/chat/completions": "http://localhost:11434/v1",
		"http://[::1]:8080":                          "http://[::1]:8080",
		"http://api.example.com/v1":                  "",
		"http://127.0.0.1.example.com/v1":            "",
		"https://user:key@api.example.com":           "",
		"https://api.example.com/v1?key=k":           "",
		"localhost:11434":                            "",
	} {
		if model, err := new(Gateway).Add(Model{Alias: "通义", BaseURL: given, ID: "m"}); model.BaseURL != want || (err == nil) != (want != "") {
			t.Errorf("%q became %q, %v", given, model.BaseURL, err)
		}
	}
	section := Gateway{Models: []Model{{Alias: "mine"}}}
	for want, model := range map[error]Model{
		errAliasTaken: {Alias: "MINE", ID: "m"},
		errAlias:      {Alias: "a b", ID: "m"},
		errModelID:    {Alias: "a"},
		errKeyEnv:     {Alias: "a", ID: "m", KeyEnv: "sk-pasted"},
	} {
		model.BaseURL = "https://api.example.com"
		if _, err := section.Add(model); !errors.Is(err, want) {
			t.Errorf("%+v: got %v, want %v", model, err, want)
		}
	}
}
