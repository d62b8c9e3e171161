package history_test

import (
	"fmt"
	"strings"
	"testing"

	"arenabridge/internal/action"
)

// The steps hold more bytes than an undo keeps in memory at once.
func TestGoingBackOverManyLargeStepsKeepsALaterEdit(t *testing.T) {
	const steps, size = 20, 2 << 20
	body := strings.Repeat(strings.Repeat("x", 1023)+"\n", size>>10)
	r := start(t, files{"a": "0\n" + body})
	var writes []func()
	for i := range steps {
		writes = append(writes, func() { r.Write("a", fmt.Sprint(i+1, "\n", body)) })
	}
	id := r.command(action.Done, writes...)
	r.Write("a", r.Tree()["a"]+"mine\n")

	_, err := r.Operator.Undo(id)
	check(t, err)
	if got := r.Tree()["a"]; got != "0\n"+body+"mine\n" {
		t.Errorf("got a file of %d bytes that begins %.5q, want the first version with the later edit", len(got), got)
	}
}
