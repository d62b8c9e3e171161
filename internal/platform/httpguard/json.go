package httpguard

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"net/http"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
)

var statuses = map[fault.Code]int{
	fault.Unauthorized: http.StatusUnauthorized,
	fault.Forbidden:    http.StatusForbidden,
	fault.NotFound:     http.StatusNotFound,
	fault.Invalid:      http.StatusBadRequest,
	fault.Conflict:     http.StatusConflict,
	fault.TooLarge:     http.StatusRequestEntityTooLarge,
	fault.Busy:         http.StatusTooManyRequests,
	fault.Unavailable:  http.StatusServiceUnavailable,
	fault.Internal:     http.StatusInternalServerError,
}

// StatusOf returns the HTTP status that stands for err.
func StatusOf(err error) int { return statuses[fault.CodeOf(err)] }

// A Failure is the JSON form of an error, on every listener and the command line.
type Failure struct {
	Error *fault.Error `json:"error"`
}

// WriteError answers with err and the status that stands for it.
func WriteError(w http.ResponseWriter, err error) {
	status := StatusOf(err)
	if status == http.StatusUnauthorized && w.Header().Get("WWW-Authenticate") == "" {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	WriteJSON(w, status, Failure{fault.From(err)})
}

// WriteJSON answers with value.
func WriteJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = jsonform.WriteLine(w, value) // if the client has gone, there is nobody to tell
}

// ReadJSON decodes a request body of at most limit bytes.
func ReadJSON(w http.ResponseWriter, r *http.Request, limit int64, into any) error {
	err := json.UnmarshalDecode(jsontext.NewDecoder(http.MaxBytesReader(w, r.Body, limit), jsonform.AnyCase), into)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fault.Newf(fault.TooLarge, "The request body is over this route's limit of %d bytes.", limit).Hintf("Send less.")
	}
	if err != nil {
		return fault.Newf(fault.Invalid, "The request body is not the JSON that %s takes: %v.", r.URL.Path, err).Hintf("Mend it and send it again.")
	}
	return nil
}

// NotFound answers a request that matched no route.
func NotFound(w http.ResponseWriter, r *http.Request) {
	WriteError(w, fault.Newf(fault.NotFound, "This listener has no route %s %s.", r.Method, r.URL.Path).Hintf("Check the method and the path."))
}
