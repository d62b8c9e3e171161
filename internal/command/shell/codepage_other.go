//go:build !windows

package shell

// systemEncoding returns nothing: only Windows has a code page.
func systemEncoding() (page uint32, name string) { return 0, "" }
