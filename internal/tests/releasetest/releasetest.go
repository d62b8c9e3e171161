// Package releasetest keeps what has been released true: the generated
// reference pages, and the lists of public names that may only grow.
package releasetest

import (
	"flag"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite generated pages, and add to the lists of released names")

// Page fails the test unless the file at path holds text.
func Page(t *testing.T, path, text string) {
	t.Helper()
	if *update {
		write(t, path, text)
	}
	want, _ := os.ReadFile(path) // a missing page differs like any other
	if diff := cmp.Diff(string(want), text); diff != "" {
		t.Errorf("%s is out of date; run this test with -update\n%s", path, diff)
	}
}

// Keeps fails the test if a line of the file at path is not among facts, which
// is a break, or if a fact is not yet in the file.
func Keeps(t *testing.T, path string, facts []string) {
	t.Helper()
	data, _ := os.ReadFile(path) // a missing list is an empty one
	released := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
	for _, line := range released {
		if !slices.Contains(facts, line) {
			t.Errorf("this was released, and programs may rely on it: %s", line)
		}
	}
	all := slices.Concat(released, facts)
	slices.Sort(all)
	Page(t, path, strings.Join(slices.Compact(all), "\n")+"\n")
}

// Fields returns a fact for each JSON member of T, such as "name.member.inner string".
func Fields[T any](name string) []string { return fields(name, reflect.TypeFor[T]()) }

func fields(name string, t reflect.Type) (facts []string) {
	switch t.Kind() {
	case reflect.Pointer:
		return fields(name, t.Elem())
	case reflect.Slice:
		return fields(name+"[]", t.Elem())
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			if member, _, _ := strings.Cut(field.Tag.Get("json"), ","); member != "" && member != "-" && field.Type != reflect.PointerTo(t) {
				facts = append(facts, fields(name+"."+member, field.Type)...)
			}
		}
		return facts
	}
	return []string{name + " " + strings.TrimRight(t.Kind().String(), "0123456789")}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
