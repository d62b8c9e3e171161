//go:build desktop || bindings

package main

import (
	"context"
	"crypto/rand"
	"os"
	system "runtime"
	"strings"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"arenabridge/internal/platform/fault"
)

const appName = "ArenaBridge"

var errSave = fault.Define(fault.Unavailable, "window.save",
	"The file could not be saved: {cause}.", "Choose another folder.")

// Desktop is what the page can ask of the operating system. Wails binds its
// exported methods.
type Desktop struct {
	// window waits until there is one, and gives the context that Wails knows it by.
	window  func() context.Context
	failure error
	asking  chan struct{} // the page has put the question of closing to the operator
	quit    func()

	// Wails hands a dialog's answer to whichever caller is waiting.
	oneDialog     sync.Mutex
	notifications sync.Once
	fitting       sync.Once
}

// Failure returns the reason why the bridge could not start, if it could not.
func (d *Desktop) Failure() error { return d.failure }

// PickFolder shows the native folder dialog. It returns "" if that is cancelled.
func (d *Desktop) PickFolder(title string) (string, error) {
	d.oneDialog.Lock()
	defer d.oneDialog.Unlock()
	return runtime.OpenDirectoryDialog(d.window(), runtime.OpenDialogOptions{Title: title, CanCreateDirectories: true})
}

// A FilePrompt asks for a file.
type FilePrompt struct {
	Title    string `json:"title"`
	Patterns string `json:"patterns"` // such as "*.zip;*.skill"
}

// PickFile shows the native file dialog. It returns "" if that is cancelled.
func (d *Desktop) PickFile(prompt FilePrompt) (string, error) {
	d.oneDialog.Lock()
	defer d.oneDialog.Unlock()
	filter := runtime.FileFilter{DisplayName: prompt.Patterns, Pattern: prompt.Patterns}
	return runtime.OpenFileDialog(d.window(), runtime.OpenDialogOptions{Title: prompt.Title, Filters: []runtime.FileFilter{filter}, ShowHiddenFiles: true})
}

// A Download is text to save, and the name to offer for it.
type Download struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Save asks where to put a file and writes it. It reports false if the dialog is cancelled.
func (d *Desktop) Save(file Download) (bool, error) {
	d.oneDialog.Lock()
	defer d.oneDialog.Unlock()
	path, err := runtime.SaveFileDialog(d.window(), runtime.SaveDialogOptions{Title: file.Name, DefaultFilename: file.Name})
	if err != nil || path == "" {
		return false, err
	}
	if err := os.WriteFile(path, []byte(file.Text), 0o600); err != nil {
		return false, errSave.Because(err)
	}
	return true, nil
}

// Copy puts text on the clipboard, and reports whether it then reads back the
// same: remote desktops and clipboard managers can lose it without an error.
func (d *Desktop) Copy(text string) bool {
	if runtime.ClipboardSetText(d.window(), text) != nil {
		return false
	}
	held, err := runtime.ClipboardGetText(d.window())
	return err == nil && strings.ReplaceAll(held, "\r\n", "\n") == strings.ReplaceAll(text, "\r\n", "\n")
}

// A Size is in the page's pixels, which the system scales for a dense screen.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

var (
	usualSize = Size{1360, 860}
	leastSize = Size{900, 560}
	frameSize = Size{16, 48} // room for the border and the title bar, which some systems add outside the size
)

// Fit shrinks the window, if need be, into the part of the screen that task bars leave free. Only the
// page knows that on every system. It acts once, so that a reload leaves the operator's own size alone.
func (d *Desktop) Fit(workArea Size) {
	d.fitting.Do(func() {
		size := Size{min(usualSize.Width, workArea.Width-frameSize.Width), min(usualSize.Height, workArea.Height-frameSize.Height)}
		if size == usualSize || size.Width <= 0 || size.Height <= 0 {
			return
		}
		runtime.WindowSetMinSize(d.window(), min(leastSize.Width, size.Width), min(leastSize.Height, size.Height))
		runtime.WindowSetSize(d.window(), size.Width, size.Height)
		runtime.WindowCenter(d.window())
	})
}

// SetTitle sets the window's title.
func (d *Desktop) SetTitle(title string) { runtime.WindowSetTitle(d.window(), title) }

// Notify shows a native notification, where the desktop has a service for them.
//
// The text must be our own and never an agent's. Linux reads markup in it, and
// on Windows it can end up inside a PowerShell script.
func (d *Desktop) Notify(text string) error {
	d.notifications.Do(func() {
		// If either fails, so does sending.
		_ = runtime.InitializeNotifications(d.window())
		_, _ = runtime.RequestNotificationAuthorization(d.window())
		runtime.OnNotificationResponse(d.window(), func(runtime.NotificationResult) { d.raise() })
	})
	return runtime.SendNotification(d.window(), runtime.NotificationOptions{ID: rand.Text(), Title: appName, Body: text})
}

// AskingToClose tells that the page has heard the "closing" event.
func (d *Desktop) AskingToClose() {
	select {
	case d.asking <- struct{}{}:
	default:
	}
}

// Quit closes the window without asking again.
func (d *Desktop) Quit() { d.quit() }

func (d *Desktop) raise() {
	// On Linux this brings any window to the front. On Windows it would shrink a maximised one.
	if system.GOOS != "windows" || runtime.WindowIsMinimised(d.window()) {
		runtime.WindowUnminimise(d.window())
	}
	runtime.WindowShow(d.window())
}
