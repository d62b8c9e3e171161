package lsp_test

import (
	"strings"
	"testing"

	"arenabridge/internal/workspace/mask/masktest"
)

func TestASecretIsHiddenBeforeAnAnswerIsShortened(t *testing.T) {
	d := masktest.New(1)
	token := d.Token()
	key, keyLines := d.PrivateKey()
	source, places := "name = '"+token+"'\n"+key, []string{place("ROOT/a.x", 0), place("ROOT/a.x", 3)}
	for width := 20; width < 400; width += 20 { // so that one is cut, wherever the cut falls
		places = append(places, place("ROOT/a.x", strings.Count(source, "\n")))
		source += strings.Repeat(".", width) + " " + token + "\n"
	}
	r := scripted(t, files{"a.x": source}, map[string]any{
		"textDocument/references": "[" + strings.Join(places, ",") + "]",
		"textDocument/definition": places[0],
		"textDocument/hover":      `{"contents": "const name = '` + token[:24] + `...'"}`,
	})
	for _, action := range []string{"references", "definition", "hover"} {
		got := r.answer(about(action, "a.x", 1, "name")).Text
		if piece := masktest.Leaked(got, append(keyLines, token)...); piece != "" || !masktest.Mask.MatchString(got) {
			t.Errorf("%s: got %q, want masks and no secret (it has %q)", action, got, piece)
		}
	}
}
