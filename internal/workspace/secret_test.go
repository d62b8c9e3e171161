package workspace_test

import (
	"fmt"
	"testing"
)

func TestEverySecretFileInACrowdedRootIsFound(t *testing.T) {
	project := map[string]string{}
	for i := range 2001 {
		project[fmt.Sprintf("%d.env", i)] = ""
	}
	ws := open(t, project)
	for _, when := range []string{"before a walk", "after one"} {
		if got := len(ws.SecretFilesAtRoot()); got != len(project) {
			t.Errorf("%s: got %d files, want %d", when, got, len(project))
		}
		if _, err := ws.SecretFiles(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
}
