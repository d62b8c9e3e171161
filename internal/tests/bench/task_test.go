//go:build bench && linux

package bench

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"arenabridge/internal/host/hosttest"
)

var shop = fstest.MapFS{
	"go.mod": {Data: []byte("module shop\n\ngo 1.21\n")},
	"util.go": {Data: []byte(`package shop

// calc returns the sum of the prices.
func calc(prices []int) (sum int) {
	for _, price := range prices {
		sum += price
	}
	return sum
}
`)},
	"cart.go": {Data: []byte(`package shop

// A Cart holds the prices of what was picked.
type Cart struct{ Prices []int }

// Due returns what is to be paid.
func (c Cart) Due() int { return calc(c.Prices) }
`)},
	"cart_test.go": {Data: []byte(`package shop

import "testing"

func TestDue(t *testing.T) {
	if got := (Cart{[]int{2, 3}}).Due(); got != 5 {
		t.Errorf("got %d, want 5", got)
	}
}
`)},
}

const renameAndMove = `*** Begin Patch
*** Update File: util.go
*** Move to: total.go
@@
-// calc returns the sum of the prices.
-func calc(prices []int) (sum int) {
+// total returns the sum of the prices.
+func total(prices []int) (sum int) {
*** Update File: cart.go
@@
-func (c Cart) Due() int { return calc(c.Prices) }
+func (c Cart) Due() int { return total(c.Prices) }
*** End Patch
`

// refactor renames a function in two files, moves a file, runs the tests, breaks
// them and recovers. It returns the calls made, and the bytes of their answers.
func refactor(b *testing.B) (calls, received int64) {
	dir := b.TempDir()
	hosttest.Check(b, os.CopyFS(dir, shop))
	s := serve(b, b.TempDir(), dir)
	defer s.close()
	remote := s.connect()
	agent := s.pair()

	bytesIn := meter(b, agent, remote)
	replace := func(old, with string) args {
		return args{"edits": []args{{"path": "total.go", "old_string": old, "new_string": with}}}
	}
	test := args{"command": "go test ./..."}
	for _, step := range []struct {
		tool      string
		arguments args
		want      string
	}{
		{"search_files", args{"pattern": "calc", "context": 5}, "3 matching lines"},
		{"apply_patch", args{"patch": renameAndMove}, "total.go"},
		{"run_command", test, "ok "},
		{"edit_files", replace("sum += price", "sum -= price"), "total.go"},
		{"run_command", test, "got -5, want 5"},
		{"edit_files", replace("sum -= price", "sum += price"), "total.go"},
		{"run_command", test, "ok "},
	} {
		if got := succeed(b, agent, step.tool, step.arguments); !strings.Contains(got.Text, step.want) {
			b.Fatalf("%s: want %q in %s", step.tool, step.want, got.Text)
		}
		calls++
	}
	return calls, bytesIn.Load()
}

// meter counts the bytes of every answer that an agent gets from the listener at address, headers included.
func meter(b *testing.B, agent *hosttest.Agent, address string) *atomic.Int64 {
	remote, err := url.Parse(address)
	hosttest.Check(b, err)
	var bytesIn atomic.Int64
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(remote) },
		ModifyResponse: func(r *http.Response) error {
			whole, err := httputil.DumpResponse(r, true)
			bytesIn.Add(int64(len(whole)))
			return err
		},
	})
	b.Cleanup(proxy.Close)
	agent.URL = proxy.URL + "/mcp"
	return &bytesIn
}
