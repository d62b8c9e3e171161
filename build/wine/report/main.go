// Report turns the output of "go test -json" back into that of plain "go test",
// except that a skipped test is shown with its reason, as a failed one is.
// It exits 0 on any input that it can read: the verdict is go test's own exit status.
package main

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"arenabridge/internal/platform/jsonform"
)

func main() {
	verbose := flag.Bool("v", false, "show the output of passing tests too")
	flag.Parse()
	if err := report(os.Stdout, os.Stdin, *verbose); err != nil {
		log.Fatal(err)
	}
}

// An event is one line of "go test -json". Test is empty when it concerns the whole package.
type event struct {
	Action, Package, Test, Output string
}

func report(w io.Writer, r io.Reader, verbose bool) error {
	held := map[string][]event{} // by package: output that no passing test has claimed
	results := map[string]int{}
	for events := jsontext.NewDecoder(r, jsonform.Tolerant); ; {
		var e event
		if err := json.UnmarshalDecode(events, &e); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("reading go test's output: %w", err)
		}
		switch e.Action {
		case "build-output":
			fmt.Fprint(w, e.Output)
		case "output":
			if verbose || !isProgress(e.Output) {
				held[e.Package] = append(held[e.Package], e)
			}
		case "pass", "fail", "skip":
			if e.Test == "" {
				for _, line := range held[e.Package] {
					fmt.Fprint(w, line.Output)
				}
				continue
			}
			results[e.Action]++
			if e.Action == "pass" && !verbose {
				held[e.Package] = slices.DeleteFunc(held[e.Package], func(line event) bool { return line.Test == e.Test })
			}
		}
	}
	_, err := fmt.Fprintf(w, "wine: %d passed, %d failed, %d skipped\n", results["pass"], results["fail"], results["skip"])
	return err
}

func isProgress(line string) bool {
	return line == "PASS\n" || strings.HasPrefix(line, "=== ")
}
