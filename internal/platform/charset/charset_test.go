package charset_test

import (
	"testing"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
)

func TestAMarkOutranksTheNamedEncoding(t *testing.T) {
	for _, tc := range []struct {
		label, head, want string
		binary            bool
	}{
		{"", "plain", "utf-8", false},
		{"GB2312", "\xc4\xe3", "gbk", false},
		{"gbk", "\xef\xbb\xbfa", "utf-8", false},
		{"", "\xff\xfea\x00", "utf-16le", false},
		{"", "\xfe\xff\x00a", "utf-16be", false},
		{"", "a\x00", "utf-8", true},
	} {
		named, err := charset.Named(tc.label)
		if err != nil {
			t.Fatal(err)
		}
		got := named.For([]byte(tc.head))
		if binary := got.Binary([]byte(tc.head)); got.Name != tc.want || binary != tc.binary {
			t.Errorf("%q as %q: got %s (binary %t), want %s (%t)", tc.head, tc.label, got.Name, binary, tc.want, tc.binary)
		}
	}
}

func TestAnUnknownEncodingIsRefused(t *testing.T) {
	for _, label := range []string{"klingon", "hz-gb-2312"} {
		if _, err := charset.Named(label); fault.CodeOf(err) != fault.Invalid {
			t.Errorf("%s: got %v", label, err)
		}
	}
}

func TestClipCutsBetweenCharacters(t *testing.T) {
	for limit, want := range map[int]string{-1: "…", 0: "…", 3: "a…", 4: "a汉…", 6: "a汉…", 7: "a汉字"} {
		if got := charset.Clip("a汉字", limit, "…"); got != want {
			t.Errorf("to %d bytes: got %q, want %q", limit, got, want)
		}
	}
}
