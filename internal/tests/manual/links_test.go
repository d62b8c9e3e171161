// Package manual checks that the manual's links lead somewhere. It holds only tests.
package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	repository = os.DirFS("../../..")

	codeBlock   = regexp.MustCompile("(?ms)^```.*?^```")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// Links to web sites are not followed: no test reaches another host.
func TestEveryLinkLeadsSomewhere(t *testing.T) {
	for _, broken := range brokenLinks(t, repository) {
		t.Error(broken)
	}
}

func TestTheCheckNoticesABrokenLink(t *testing.T) {
	got := brokenLinks(t, fstest.MapFS{
		"README.md": {Data: []byte("[a](docs/a.md#whats-新) [b](docs/b.md) [c](docs/a.md#old) `[d](code)` [e](https://example.com)")},
		"docs/a.md": {Data: []byte("# What's `新`\n[up](../README.md)\n```\n# old\n```\n")},
	})
	if want := []string{"README.md: docs/b.md", "README.md: docs/a.md#old"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheGuideHasTheSameShapeInBothLanguages(t *testing.T) {
	for _, page := range glob(t, repository, "docs/guide/*/*.md") {
		sections := func(language string) int {
			return len(anchors(prose(t, repository, path.Join("docs/guide", language, path.Base(page)))))
		}
		if english, chinese := sections("en"), sections("zh"); english != chinese {
			t.Errorf("%s has %d headings in English and %d in Chinese", path.Base(page), english, chinese)
		}
	}
}

func TestTheReferenceListsEachOfItsPages(t *testing.T) {
	index := prose(t, repository, "docs/reference/README.md")
	for _, page := range glob(t, repository, "docs/reference/*.md") {
		if name := path.Base(page); name != "README.md" && !strings.Contains(index, "]("+name+")") {
			t.Errorf("docs/reference/README.md has no link to %s", name)
		}
	}
}

func brokenLinks(t *testing.T, files fs.FS) (broken []string) {
	t.Helper()
	for _, page := range glob(t, files, "*.md", "docs/*.md", "docs/*/*.md", "docs/*/*/*.md") {
		for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose(t, files, page), ""), -1) {
			if strings.HasPrefix(match[1], "https://") {
				continue
			}
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := fs.Stat(files, target); err != nil || anchor != "" && !slices.Contains(anchors(prose(t, files, target)), anchor) {
				broken = append(broken, page+": "+match[1])
			}
		}
	}
	return broken
}

// anchors returns each heading's anchor, as GitHub makes it.
func anchors(text string) (found []string) {
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		found = append(found, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return found
}

// prose returns a page without its blocks of code.
func prose(t *testing.T, files fs.FS, page string) string {
	t.Helper()
	text, err := fs.ReadFile(files, page)
	if err != nil {
		t.Fatal(err)
	}
	return codeBlock.ReplaceAllString(string(text), "")
}

func glob(t *testing.T, files fs.FS, patterns ...string) (pages []string) {
	t.Helper()
	for _, pattern := range patterns {
		found, _ := fs.Glob(files, pattern) // fails only for a malformed pattern
		pages = append(pages, found...)
	}
	if len(pages) == 0 {
		t.Fatalf("no page matches %q", patterns)
	}
	return pages
}
