// Package admin serves the operator's methods over HTTP, for the command line
// and the browser console, and serves the console itself.
//
// GET /admin/v1/status is public interface. The other routes are private to
// our own frontend and command line:
//
//	POST /admin/v1/call/METHOD  calls a method of operator.Operator; the body is its argument
//	GET  /admin/v1/changes      streams the topics that change, a JSON array a line
//	POST /admin/v1/signin       trades a console link's ticket for a token
package admin

import (
	"context"
	"io/fs"
	"net/http"
	"reflect"

	"arenabridge/internal/host"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/ledger"
)

type operatorKey struct{}

type server struct {
	host             *host.Host
	console, command *operator.Operator
}

// New returns the admin listener's routes. assets is the built frontend.
func New(h *host.Host, assets fs.FS) http.Handler {
	s := &server{host: h, console: operator.New(h, ledger.DoorConsole), command: operator.New(h, ledger.DoorCLI)}
	private := http.NewServeMux()
	private.HandleFunc("GET /admin/v1/status", func(w http.ResponseWriter, r *http.Request) { call(w, r, "Status") })
	private.HandleFunc("POST /admin/v1/call/{method}", func(w http.ResponseWriter, r *http.Request) { call(w, r, r.PathValue("method")) })
	private.HandleFunc("GET /admin/v1/changes", s.serveChanges)
	private.HandleFunc("/", httpguard.NotFound)

	mux := http.NewServeMux()
	mux.HandleFunc("POST /admin/v1/signin", s.signIn)
	mux.Handle("/", serveConsole(assets, httpguard.Authenticate(s.authenticate, private)))
	return mux
}

// authenticate tells the doors apart by their tokens.
func (s *server) authenticate(ctx context.Context, token string) (context.Context, error) {
	if s.host.Console.Knows(token) {
		return context.WithValue(ctx, operatorKey{}, s.console), nil
	}
	return context.WithValue(ctx, operatorKey{}, s.command), s.host.AdminToken.Check(token)
}

// call binds the operator's methods by name, as Wails does for the window.
func call(w http.ResponseWriter, r *http.Request, name string) {
	method := reflect.ValueOf(r.Context().Value(operatorKey{})).MethodByName(name)
	if !method.IsValid() {
		httpguard.NotFound(w, r)
		return
	}
	var args []reflect.Value
	if method.Type().NumIn() == 1 {
		arg := reflect.New(method.Type().In(0))
		if err := httpguard.ReadJSON(w, r, httpguard.MaxBody, arg.Interface()); err != nil {
			httpguard.WriteError(w, err)
			return
		}
		args = append(args, arg.Elem())
	}
	results := method.Call(args)
	if err, failed := reflect.TypeAssert[error](results[len(results)-1]); failed {
		httpguard.WriteError(w, err)
		return
	}
	httpguard.WriteJSON(w, http.StatusOK, results[0].Interface()) // null, if the error is all it returns
}

func (s *server) serveChanges(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	for topics := range s.host.Changes.Watch(r.Context()) {
		if jsonform.WriteLine(w, topics) != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
	}
}
