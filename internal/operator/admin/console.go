package admin

import (
	"cmp"
	"io/fs"
	"net/http"
	"strings"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
)

const contentSecurityPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"base-uri 'none'; form-action 'none'; object-src 'none'; frame-ancestors 'none'"

var errNoConsole = fault.Newf(fault.Unavailable, "This build has no browser console, because the frontend was not built into it.").
	Hintf("Build with `build/task build`, or use the command line.")

// serveConsole serves the frontend's files, which need no credential, and passes on all other requests.
func serveConsole(assets fs.FS, next http.Handler) http.Handler {
	files := http.FileServerFS(assets)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
		w.Header().Set("X-Frame-Options", "DENY")
		w.Header().Set("Referrer-Policy", "no-referrer")
		info, err := fs.Stat(assets, cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html"))
		switch {
		case r.Method == http.MethodGet && err == nil && !info.IsDir():
			files.ServeHTTP(w, r)
		case r.Method == http.MethodGet && r.URL.Path == "/":
			httpguard.WriteError(w, errNoConsole)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s *server) signIn(w http.ResponseWriter, r *http.Request) {
	var link struct {
		Ticket string `json:"ticket"`
	}
	var token string
	err := httpguard.ReadJSON(w, r, 1<<10, &link)
	if err == nil {
		token, err = s.host.Console.SignIn(link.Ticket)
	}
	if err != nil {
		httpguard.WriteError(w, err)
		return
	}
	httpguard.WriteJSON(w, http.StatusOK, map[string]string{"token": token})
}
