// Package fault is the one shape that every refusal takes: a code for
// programs, a message that names the cause, and a hint that names the next
// step.
//
// An error that the operator may see is declared once with [Define]. Its key
// and arguments let the window show it in another language:
//
//	var errMissing = fault.Define(fault.NotFound, "workspace.missing",
//		"The folder {path} does not exist.", "Pick another folder.")
//
//	return errMissing.With("path", dir)
//
// An error that only an agent reads needs no key, and comes from [Newf]. What
// the operator should know, though nothing failed, is a [Notice].
package fault

import (
	"errors"
	"fmt"
)

// A Code tells a program what kind of failure it met.
type Code string

// The codes are part of the public interface.
const (
	Unauthorized Code = "unauthorized"
	Forbidden    Code = "forbidden"
	NotFound     Code = "not_found"
	Invalid      Code = "invalid"
	Conflict     Code = "conflict"
	TooLarge     Code = "too_large"
	Busy         Code = "busy"
	Unavailable  Code = "unavailable"
	Internal     Code = "internal"
)

// An Error is a failure that is safe to show. Its methods return copies, so a
// defined Error can be shared.
type Error struct {
	Code Code `json:"code"`
	Notice
	cause error
}

// Define declares a translatable error. Message and hint may hold {name}
// placeholders, which [Error.With] fills.
func Define(code Code, key, message, hint string) *Error {
	return &Error{Code: code, Notice: *DefineNotice(key, message, hint)}
}

// Newf makes an error that is only ever shown in English.
func Newf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Hintf returns e with the given next step.
func (e *Error) Hintf(format string, args ...any) *Error {
	hinted := *e
	hinted.Hint = fmt.Sprintf(format, args...)
	return &hinted
}

// With returns e with the placeholder {name} filled.
func (e *Error) With(name string, value any) *Error {
	return &Error{Code: e.Code, Notice: *e.Notice.With(name, value), cause: e.cause}
}

// Because returns e wrapping cause, whose text fills the placeholder {cause}.
func (e *Error) Because(cause error) *Error {
	return &Error{Code: e.Code, Notice: *e.Notice.Because(cause), cause: cause}
}

// Error returns the message followed by the hint.
func (e *Error) Error() string { return e.String() }

// Unwrap returns the error given to [Error.Because].
func (e *Error) Unwrap() error { return e.cause }

// Is reports whether e was made from the definition target.
func (e *Error) Is(target error) bool {
	defined, ok := target.(*Error)
	return ok && e.Key != "" && e.Key == defined.Key
}

var errInternal = Define(Internal, "internal",
	"Something went wrong inside ArenaBridge: {cause}.",
	"Try again. If it keeps happening, run `arenabridge doctor`.")

// From returns the Error in err's chain, or else wraps err as an internal one.
// It returns nil for nil.
func From(err error) *Error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return errInternal.Because(err)
}

// CodeOf returns err's code, or "" for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	return From(err).Code
}
