package fault

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// A Reason is an error that is half a sentence, such as "it stopped answering", made to fill the {cause}
// of an [Error] or a [Notice]. Use it in place of errors.New wherever the operator may come to read the text.
type Reason struct {
	text  *Notice
	cause error
}

// DefineReason declares a translatable reason. Its text may hold {name} placeholders.
func DefineReason(key, text string) *Reason { return &Reason{text: DefineNotice(key, text, "")} }

// With returns r with the placeholder {name} filled.
func (r *Reason) With(name string, value any) *Reason {
	return &Reason{r.text.With(name, value), r.cause}
}

// Because returns r wrapping cause, whose text fills the placeholder {cause}.
func (r *Reason) Because(cause error) *Reason { return &Reason{r.text.Because(cause), cause} }

func (r *Reason) Error() string { return r.text.Message }

// Unwrap returns the error given to [Reason.Because].
func (r *Reason) Unwrap() error { return r.cause }

// Is reports whether r was made from the definition target.
func (r *Reason) Is(target error) bool {
	defined, ok := target.(*Reason)
	return ok && r.text.Key != "" && r.text.Key == defined.text.Key
}

// Reason returns e without its hint and its full stop, to be the cause of another error.
func (e *Error) Reason() *Reason {
	text := e.Notice
	text.Message, text.Hint, text.template = strings.TrimSuffix(text.Message, "."), "", nil
	return &Reason{text: &text}
}

// Retold returns err in other words, such as with the secrets taken out of it. Nothing
// of err's own text is kept, but if it is of a known kind, it can still be translated.
func Retold(err error, text string) error {
	retold := &Notice{Message: text}
	known := translation(err)
	if known != nil && known.Key == reasonAt.text.Key {
		known = known.Cause
	}
	if known != nil && len(known.Args) == 0 {
		retold.Key = known.Key
	}
	return &Reason{text: retold}
}

func (r *Reason) notice() *Notice { return r.text }
func (e *Error) notice() *Notice  { return &e.Notice }

// A translatable error is an Error or a Reason.
type translatable interface {
	error
	notice() *Notice
}

var (
	reasonAt      = DefineReason("cause.at", "{path}: {cause}")
	reasonMissing = DefineReason("cause.missing", "it does not exist")
	reasonTimeout = DefineReason("cause.timeout", "it took too long")
	reasonCut     = DefineReason("cause.cut", "the connection was cut")
	reasonRefused = DefineReason("cause.refused", "the connection was refused")
	reasonFull    = DefineReason("cause.disk_full", "the disk is full")
	reasonInUse   = DefineReason("cause.address_in_use", "another program has that port")
	reasonNoHost  = DefineReason("cause.no_host", "the name {host} can't be looked up")
)

// systemReasons word the usual errors of the operating system. The bare numbers are Windows's, which no other system uses.
var systemReasons = []struct {
	err    error
	reason *Reason
}{
	{fs.ErrNotExist, reasonMissing},
	{exec.ErrNotFound, DefineReason("cause.no_program", "the program was not found")},
	{fs.ErrPermission, DefineReason("cause.denied", "permission was denied")},
	{fs.ErrExist, DefineReason("cause.exists", "it exists already")},
	{syscall.EISDIR, DefineReason("cause.folder", "it is a folder")},
	{syscall.ENOTDIR, DefineReason("cause.not_folder", "it is not a folder")},
	{syscall.ENAMETOOLONG, DefineReason("cause.long_name", "the name is too long")},
	{syscall.EROFS, DefineReason("cause.read_only", "the disk is read-only")},
	{syscall.ENOSPC, reasonFull},
	{syscall.ECONNREFUSED, reasonRefused}, {syscall.Errno(10061), reasonRefused},
	{syscall.ECONNRESET, reasonCut}, {syscall.Errno(10054), reasonCut},
	{syscall.EADDRINUSE, reasonInUse}, {syscall.Errno(10048), reasonInUse},
	{io.ErrUnexpectedEOF, DefineReason("cause.ends_early", "it ends too soon")},
	{context.DeadlineExceeded, reasonTimeout}, {os.ErrDeadlineExceeded, reasonTimeout},
	{context.Canceled, DefineReason("cause.cancelled", "it was cancelled")},
}

// translation returns err in a form that the window can translate, or nil if its text is all there is.
func translation(err error) *Notice {
	if known, ok := errors.AsType[translatable](err); ok {
		return known.notice()
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return reasonNoHost.With("host", lookup.Name).text
	}
	for _, system := range systemReasons {
		if !errors.Is(err, system.err) {
			continue
		}
		if at, ok := errors.AsType[*fs.PathError](err); ok {
			return reasonAt.With("path", at.Path).Because(system.reason).text
		}
		if at, ok := errors.AsType[*net.OpError](err); ok && at.Addr != nil {
			return reasonAt.With("path", at.Addr).Because(system.reason).text
		}
		return system.reason.text
	}
	return nil
}
