package proc

// HidesInput is false on Windows, where a pseudoconsole doesn't tell its modes.
func (*Tree) HidesInput() bool { return false }
