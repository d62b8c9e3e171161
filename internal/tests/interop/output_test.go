//go:build interop

package interop

import (
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"arenabridge/internal/host/hosttest"
)

// counter numbers lines for longer than one call waits, then says how many there were.
const counter = `import time
start, count = time.monotonic(), 0
while time.monotonic() - start < 28:
    print("line", count, flush=True)
    count += 1
    time.sleep(0.02)
print("total", count)
`

// While a call waits, client.py sends copies of it and reads only one answer.
// The others must not use up any output.
func TestALongCommandsOutputArrivesWhole(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("its command needs python3 on the bridge's PATH")
	}
	for name, oneIn := range map[string]int{"on a good link": 0, "on a bad link": 2} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, edge, invitation := startTunnelled(t, hosttest.Files{"counter.py": counter}, "exec")
			agent := newSandbox(t, invitation.PublicURL)
			defer approveAll(t, h)()
			agent.expect(0, "Paired", "", "pair", invitation.PublicURL, invitation.Code)
			edge.Disrupt(*seed, oneIn, 5*time.Second)

			status, output := agent.runAsAdvised("", "run", "python3 counter.py", "--timeout-seconds", "120")
			running := regexp.MustCompile(`command (\S+) is running`).FindStringSubmatch(output)
			for running != nil && status == 3 {
				var more string
				status, more = agent.runAsAdvised("", "wait", running[1])
				output += more
			}
			// A stall can hold back the first answer until the command has ended.
			total := regexp.MustCompile(`(?m)^total (\d+)$`).FindStringSubmatch(output)
			if status != 0 || total == nil || oneIn == 0 && running == nil {
				t.Fatalf("got status %d after %q", status, output)
			}
			count, _ := strconv.Atoi(total[1])
			want := make([]string, count)
			for i := range want {
				want[i] = fmt.Sprint("line ", i)
			}
			if diff := cmp.Diff(want, regexp.MustCompile(`(?m)^line \d+$`).FindAllString(output, -1)); diff != "" {
				t.Errorf("with -seed %d, the output differs (-want +got):\n%s", *seed, diff)
			}
			t.Logf("%d lines, through the mishaps %v", count, edge.Mishaps())
			if oneIn > 0 && len(edge.Mishaps()) == 0 {
				t.Errorf("no request met a mishap, so -seed %d proves too little", *seed)
			}
		})
	}
}
