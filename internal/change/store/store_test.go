package store_test

import (
	"bytes"
	"crypto/sha256"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"arenabridge/internal/change/store"
	"arenabridge/internal/change/store/storetest"
)

// noise can't be compressed, so it can be found in a pack as it is.
func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

func put(s *store.Store, data []byte) error {
	_, _, err := s.Put(bytes.NewReader(data), int64(len(data)))
	return err
}

func get(s *store.Store, data []byte) ([]byte, error) {
	content, err := s.Open(store.Sum(sha256.Sum256(data)).String())
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}

func wantKept(t *testing.T, s *store.Store, contents ...[]byte) {
	t.Helper()
	for _, want := range contents {
		if got, err := get(s, want); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %d bytes and %v, want the %d that were put", len(got), err, len(want))
		}
	}
}

func filled(t *testing.T, dir string, contents ...[]byte) *store.Store {
	t.Helper()
	s := store.New(dir, &storetest.Disk{})
	t.Cleanup(func() { _ = s.Close() })
	for _, data := range contents {
		if err := put(s, data); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	return s
}

func allBytes(t *testing.T, dir string) (all []byte) {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if info, _ := os.Stat(name); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has the mode %v, want it private", name, info.Mode())
		}
		all = append(all, data...)
	}
	return all
}

func TestContentComesBackAndIsKeptOnce(t *testing.T) {
	dir, contents := t.TempDir(), [][]byte{{}, []byte("a"), noise(1, 2<<20), noise(2, 3<<20), bytes.Repeat([]byte("line\n"), 1<<20)}
	wantKept(t, filled(t, dir, contents...), contents...)
	size := len(allBytes(t, dir))
	filled(t, dir, contents...)
	if again := len(allBytes(t, dir)); again != size || size > 5<<20+10_000 {
		t.Errorf("got %d bytes and then %d, want about 5 MiB both times", size, again)
	}
}

func TestCollectedContentIsGoneFromTheDisk(t *testing.T) {
	dir, wanted, secret := t.TempDir(), noise(1, 100), noise(2, 100)
	s := filled(t, dir, secret, wanted)
	if !bytes.Contains(allBytes(t, dir), secret) {
		t.Fatal("the content can't be found even before it is collected")
	}
	if err := s.Collect(func(sum store.Sum) bool { return sum == sha256.Sum256(wanted) }); err != nil {
		t.Fatal(err)
	}
	wantKept(t, s, wanted)
	if s.Has(sha256.Sum256(secret)) || bytes.Contains(allBytes(t, dir), secret) {
		t.Error("collected content is still there")
	}
}

func TestDamageIsNoticed(t *testing.T) {
	dir, data := t.TempDir(), noise(1, 100)
	s, pack := filled(t, dir, data), filepath.Join(dir, "000001.pack")
	stored, _ := os.ReadFile(pack)
	stored[50]++
	if err := os.WriteFile(pack, stored, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := get(s, data); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v, want it called damaged", err)
	}
	if err := os.Remove(pack); err != nil {
		t.Fatal(err)
	}
	wantKept(t, filled(t, dir, data), data)
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "format"), []byte("2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := put(store.New(dir, store.OS{}), []byte("a")); err == nil || string(allBytes(t, dir)) != "2\n" {
		t.Errorf("got %v, want a refusal and no write", err)
	}
}

// Whichever step fails, and whether or not the power goes with it: what was
// flushed is kept, what the store claims to have is whole, and it works on.
func TestAFaultAtEveryStep(t *testing.T) {
	old, garbage, fresh := noise(1, 100), noise(2, 100), [][]byte{noise(3, 100), make([]byte, 2<<20+1), noise(5, 100)}
	for _, crash := range []bool{false, true} {
		for step, reached := 1, true; reached; step++ {
			dir, disk := t.TempDir(), &storetest.Disk{FailAt: step, Crash: crash}
			filled(t, dir, old, garbage)
			s, promised := store.New(dir, disk), [][]byte{old}
			for _, data := range fresh {
				_ = put(s, data)
			}
			_ = s.Flush()
			for _, data := range fresh {
				if s.Has(sha256.Sum256(data)) {
					promised = append(promised, data)
				}
			}
			_ = s.Collect(func(sum store.Sum) bool { return sum != sha256.Sum256(garbage) })
			wantKept(t, s, promised...)
			_ = s.Close()
			disk.LosePower()
			wantKept(t, filled(t, dir), promised...)
			wantKept(t, filled(t, dir, fresh...), fresh...)
			if reached = disk.Failed(); !reached && (step < 20 || len(promised) != 4) {
				t.Fatalf("with no fault: got %d steps and %d contents, want over 20 and 4", step, len(promised))
			}
		}
	}
}
