// Package smoke tries the released packages on a real Windows, for what Wine
// can't show: the installer, the window and its closing, the clipboard, Jobs,
// ConPTY and Windows PowerShell 5.1. It holds only tests.
//
// They install ArenaBridge for the current user and take over the clipboard, so
// they run only where ARENABRIDGE_SMOKE_SETUP names the installer to try.
package smoke
