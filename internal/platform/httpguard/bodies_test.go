package httpguard_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/platform/memory"
)

func TestLargeBodiesShareTheirRoomAndSmallOnesNeedNone(t *testing.T) {
	bodies := httpguard.NewBodies(httpguard.MaxBody+1<<20, 50*time.Millisecond)
	read := func(size int, chunked bool, want error) func() {
		t.Helper()
		request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(strings.Repeat("x", size)))
		if chunked {
			request.ContentLength = -1
		}
		body, free, err := bodies.Read(httptest.NewRecorder(), request)
		if !errors.Is(err, want) || err == nil && len(body) != size {
			t.Errorf("%d bytes: got %d and %v, want %v", size, len(body), err, want)
		}
		return free
	}
	read(1<<20, true, nil)
	free := read(httpguard.MaxBody, false, nil)
	read(100<<10, false, memory.ErrBusy)
	read(1<<10, false, nil)
	free()
	read(100<<10, false, nil)
}
