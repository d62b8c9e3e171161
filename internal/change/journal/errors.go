package journal

import "arenabridge/internal/platform/fault"

// ErrUnknown is matched by the error of a write that could be neither finished
// nor rolled back.
var ErrUnknown = fault.Define(fault.Internal, "journal.unknown",
	"Writing the change {id} failed and could not be taken back in full ({cause}). These files may or may not hold it: {files}.",
	"Check those files. Both versions of each are kept; undo the change to restore them.")

// The errors that the callers of a journal look for, or give themselves.
var (
	ErrStale = fault.Define(fault.Conflict, "journal.stale",
		"Nothing was written, because these files have changed since the preview: {files}.",
		"Read them again and make a new patch.")
	ErrReadOnly = fault.Define(fault.Forbidden, "journal.read_only",
		"Nothing was changed, because {path} is read-only.",
		"Make it writable and try again.")
	ErrNotApplied = fault.Define(fault.NotFound, "journal.not_applied",
		"No change by {id} is on record in this folder.",
		"Check the id, and that it changed files here.")
	ErrPruned = fault.Define(fault.NotFound, "journal.pruned",
		"The backups of {id} have been pruned, so it can no longer be undone.",
		"Restore its files from version control or another backup.")
)

var (
	errOccupied = fault.Define(fault.Conflict, "journal.occupied",
		"Nothing was changed, because another file or a folder that is not empty is in the way at {path}.",
		"Move it away and try again.")
	errOpenForWriting = fault.Define(fault.Conflict, "journal.open_for_writing",
		"Nothing was changed, because another program has {path} open for writing, and what it writes would be lost.",
		"Close that program, and try again.")
	errRead = fault.Define(fault.Unavailable, "journal.read",
		"Nothing was changed, because {path} could not be read: {cause}.",
		"Check its permissions, and try again.")
	errWrite = fault.Define(fault.Unavailable, "journal.write",
		"Nothing was changed, because {path} could not be written: {cause}.",
		"Close any program that has it open, check its permissions and the free space on the disk, and try again.")
	errStore = fault.Define(fault.Unavailable, "journal.store",
		"The backup folder can't be used: {cause}.",
		"Check the state folder's permissions and the free space on its disk.")
	errNewer = fault.Define(fault.Unavailable, "journal.newer",
		"The backups in {path} are in format {format}, which this version of ArenaBridge does not know.",
		"Update ArenaBridge. The backups have not been touched.")
	errDamaged = fault.Define(fault.Unavailable, "journal.damaged",
		"A backup can't be read: {cause}.",
		"Restore its files from version control or another backup.")
	errRepeated = fault.Define(fault.Conflict, "journal.repeated",
		"The change {id} has been written once already.",
		"Make a new patch.")
)
