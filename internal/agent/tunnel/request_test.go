package tunnel

import (
	"errors"
	"io"
	"testing"
)

// Nothing is dialled: the watch is shown each address as a dialer would show it.
func TestAFakeAddressGetsTheAdviceForTUNMode(t *testing.T) {
	for address, want := range map[string]error{
		"198.18.0.7:7844": errFakeAddress, "198.19.255.1:7844": errFakeAddress, "[::ffff:198.18.0.7]:7844": errFakeAddress,
		"198.20.0.1:7844": errEdgeUnreachable, "127.0.0.1:7844": errEdgeUnreachable,
	} {
		var watch fakeWatch
		_ = watch.see("tcp", address, nil)
		if got := explainDial(&watch, nil, "edge:7844", io.EOF); !errors.Is(got, want) {
			t.Errorf("%s: got %v, want %v", address, got, want)
		}
	}
}
