// Package httpguard holds what every listener does before routing: it binds
// loopback only, refuses a foreign Host or Origin, bounds the request, and
// checks its credential.
//
// The peer's address is never consulted. A tunnelled request and a web page
// that rebinds its name both arrive from 127.0.0.1.
package httpguard

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/memory"
)

// MaxBody is the largest request body that any listener reads.
const MaxBody = 8 << 20

var errBodyTooLarge = fault.Newf(fault.TooLarge, "The request body is over the limit of 8 MiB.").Hintf("Send the work in smaller parts.")

// A Refuser is a handler whose protocol has a shape of its own for errors. The guard's refusals take it too.
type Refuser interface {
	Refuse(w http.ResponseWriter, err error)
}

// guard refuses requests that were not meant for this listener.
func (l *Listener) guard(next http.Handler) http.Handler {
	refuse := WriteError
	if own, ok := next.(Refuser); ok {
		refuse = own.Refuse
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		switch origins := r.Header.Values("Origin"); {
		case !l.knowsHost(r.Host):
			refuse(w, fault.Newf(fault.Forbidden, "This listener does not answer to the host name %q.", r.Host).
				Hintf("Use the address that ArenaBridge gave. Behind your own tunnel, name its address with --public-url."))
		case len(origins) > 1 || len(origins) == 1 && !l.knowsOrigin(origins[0]):
			refuse(w, fault.Newf(fault.Forbidden, "Requests from the web page %q are refused.", origins[0]).
				Hintf("Call from a program that sends no Origin header."))
		case r.ContentLength > MaxBody:
			Discard(w, r)
			refuse(w, errBodyTooLarge)
		case !l.limit.enter(r):
			Discard(w, r)
			w.Header().Set("Retry-After", "5")
			refuse(w, memory.ErrBusy)
		default:
			defer l.limit.leave(r)
			r.Body = http.MaxBytesReader(w, r.Body, MaxBody)
			next.ServeHTTP(w, r)
		}
	})
}

// Discard reads on, briefly, through a body that is refused. Most clients
// send it all before they listen, and would see a broken pipe in place of our answer.
func Discard(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Expect") != "" {
		return
	}
	for range 64 { // MiB, and only while they come briskly
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(250 * time.Millisecond)) // our own connections all take one
		if _, err := io.CopyN(io.Discard, r.Body, 1<<20); err != nil {
			return
		}
	}
}

func (l *Listener) knowsHost(host string) bool {
	return l.knowsOrigin("http://"+host) || l.knowsOrigin("https://"+host)
}

func (l *Listener) knowsOrigin(origin string) bool {
	origin = canonicalOrigin(origin)
	public := l.public.Load()
	return origin == l.URL() || origin == strings.Replace(l.URL(), "127.0.0.1", "localhost", 1) ||
		public != nil && origin != "" && origin == *public
}

// canonicalOrigin spells an origin in lower case and without a default port,
// or returns "" if it is anything more or less than an origin.
func canonicalOrigin(origin string) string {
	u, err := url.Parse(strings.ToLower(origin))
	if err != nil || u.Host == "" || u.User != nil || u.Path != "" || u.RawQuery != "" || u.Fragment != "" {
		return ""
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, defaultPort)
}

// An Authenticator checks a bearer token, which is "" if none was sent, and
// returns the context in which to serve its request.
type Authenticator func(ctx context.Context, token string) (context.Context, error)

// Authenticate serves next only to the requests that check accepts.
func Authenticate(check Authenticator, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, err := check(r.Context(), BearerToken(r))
		if err != nil {
			WriteError(w, err)
			return
		}
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// BearerToken returns the token in a request's Authorization header, or "".
func BearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}
