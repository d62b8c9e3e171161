package tunnel

import (
	"encoding/json/v2"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/settings"
)

// LogName is the file in the state folder that holds the end of the latest tunnel's log.
const LogName = "tunnel.log"

const (
	logLines   = 40
	logLineLen = 400
)

// A logFile keeps the last lines of what cloudflared and the supervisor said.
// It is written when an attempt ends, so that no flood of requests reaches the disk.
type logFile struct {
	path string // "" keeps none

	mu    sync.Mutex
	lines []string
}

func (l *logFile) add(format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	text := strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ")
	l.lines = append(l.lines[max(0, len(l.lines)+1-logLines):], time.Now().UTC().Format(time.DateTime+" ")+charset.Clip(text, logLineLen, "…")+"\n")
}

func (l *logFile) save() {
	if l.path == "" {
		return
	}
	l.mu.Lock()
	text := strings.Join(l.lines, "")
	l.mu.Unlock()
	if err := settings.WriteFile(l.path, []byte(text)); err != nil {
		slog.Error("saving the tunnel's log", "error", err)
	}
}

// ReadLog returns the log that a tunnel left at path, or "".
func ReadLog(path string) string {
	text, _ := os.ReadFile(path) // there is none before the first tunnel
	return string(text)
}

// Write takes one of cloudflared's JSON log entries. Only its words are passed
// on: its other fields hold requests' URLs, and with them OAuth's codes.
func (c *connector) Write(entry []byte) (int, error) {
	var said struct {
		Level   string `json:"level"`
		Message string `json:"message"`
		Error   string `json:"error"`
	}
	if json.Unmarshal(entry, &said) == nil {
		c.reports <- report{Log: fmt.Sprintf("cloudflared %s: %s %s", said.Level, said.Message, said.Error)}
	}
	return len(entry), nil
}
