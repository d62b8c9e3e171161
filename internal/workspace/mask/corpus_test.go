package mask

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"arenabridge/internal/platform/charset"
)

var corpus = flag.String("corpus", "", "a folder in which to list all that the scanner finds")

// TestCorpus lists what is found in a tree, so that a person can count the false alarms.
func TestCorpus(t *testing.T) {
	if *corpus == "" {
		t.Skip("give -corpus DIR")
	}
	var files, flagged, size int
	var took time.Duration
	err := filepath.WalkDir(*corpus, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil || charset.UTF8.Binary(data) {
			return err
		}
		began := time.Now()
		spans, err := scan(data, anyText, never)
		files, size, took = files+1, size+len(data), took+time.Since(began)
		if len(spans) > 0 {
			flagged++
			s := spans[0]
			t.Logf("%s (%d): %q «%.40s»", path[len(*corpus):], len(spans), data[max(s.Start-32, 0):s.Start], data[s.Start:s.End])
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d of %d text files have findings; %d MB in %v", flagged, files, size>>20, took)
}
