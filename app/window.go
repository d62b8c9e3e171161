//go:build desktop && !bindings

package main

import (
	"context"
	"crypto/sha256"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/options/windows"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"arenabridge/frontend"
	"arenabridge/internal/host"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/platform/ledger"
)

// windowPatience is how long the page or the toolkit may keep us from closing.
const windowPatience = 3 * time.Second

var (
	errNoDisplay = fault.Define(fault.Unavailable, "window.no_display",
		"The window can't open, because there is no display.",
		"Start ArenaBridge from a desktop, or run `arenabridge serve --workspace DIR` and open its console link.")
	errNoFrontend = fault.Define(fault.Unavailable, "window.no_frontend",
		"This program was compiled without its interface.", "Build it again with `build/task build`.")
)

// runWindow runs the bridge for as long as its window is open, or until ctx ends.
func runWindow(ctx context.Context, config host.Options, folder string) error {
	closeInspector()
	avoidXIM()
	if _, err := fs.Stat(frontend.Assets(), "index.html"); err != nil {
		return errNoFrontend
	}
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	opened := make(chan context.Context, 1)
	desktop := &Desktop{
		window: sync.OnceValue(func() context.Context { return <-opened }),
		asking: make(chan struct{}, 1),
		quit:   quit,
	}
	app := windowOptions(desktop, config.StateDir)
	app.OnStartup = func(window context.Context) { opened <- window }

	h, err := host.Start(config)
	if err != nil {
		// Someone who clicked an icon sees no stderr, so the window opens to say why.
		// If the reason is another window, Wails raises that one and exits here.
		if desktop.failure = err; errors.Is(err, host.ErrRunning) {
			fmt.Fprintln(os.Stderr, "arenabridge:", err)
		}
		_ = show(ctx, app, desktop, func() {}) // the first failure is the one to report
		return err
	}
	defer h.Close()
	h.OpenInitial(folder)

	app.Bind = append(app.Bind, operator.New(h, ledger.DoorWindow))
	// Windows calls this on the thread that the page needs for its answer, so it must not wait for one.
	app.OnBeforeClose = func(context.Context) (prevent bool) {
		if ctx.Err() != nil {
			return false
		}
		go desktop.askToClose()
		return true
	}
	go func() {
		for topics := range h.Changes.Watch(ctx) {
			runtime.EventsEmit(desktop.window(), "changed", topics)
		}
	}()
	return show(ctx, app, desktop, h.Close)
}

// show runs the window until it is closed or ctx ends. In that case it calls stop first.
func show(ctx context.Context, app *options.App, desktop *Desktop, stop func()) (err error) {
	defer context.AfterFunc(ctx, func() {
		stop()
		// An open dialog holds the main loop for good, and nothing of ours is left to end.
		time.AfterFunc(windowPatience, func() { os.Exit(0) })
		runtime.Quit(desktop.window())
	})()
	defer func() {
		if cause := recover(); fmt.Sprint(cause) == "failed to init GTK" {
			err = errNoDisplay
		} else if cause != nil {
			panic(cause)
		}
	}()
	return wails.Run(app)
}

// oneQuestion is held while the page is being asked about closing. A process has one window.
var oneQuestion sync.Mutex

// askToClose leaves the closing to the page, which asks first if work is live.
// If the page doesn't answer, it quits: a hung page must not keep the bridge up.
func (d *Desktop) askToClose() {
	if !oneQuestion.TryLock() {
		return
	}
	defer oneQuestion.Unlock()
	if runtime.WindowIsMinimised(d.window()) { // it was closed from the task bar, and the question would be out of sight
		d.raise()
	}
	runtime.EventsEmit(d.window(), "closing")
	select {
	case <-d.asking:
	case <-time.After(windowPatience):
		d.quit()
	}
}

func windowOptions(desktop *Desktop, stateDir string) *options.App {
	icon, _ := fs.ReadFile(frontend.Assets(), "icon.png") // built with index.html
	stateDir, _ = host.StateDir(stateDir)                 // starting the host reports the same error
	return &options.App{
		Title: appName, Width: usualSize.Width, Height: usualSize.Height, MinWidth: leastSize.Width, MinHeight: leastSize.Height,
		AssetServer:              &assetserver.Options{Assets: frontend.Assets()},
		Bind:                     []any{desktop},
		EnableDefaultContextMenu: true, // Wails limits it to fields and selected text
		// Wails makes a JavaScript Error's message of this, so it has to be a string.
		ErrorFormatter: func(err error) any {
			text, _ := json.Marshal(fault.From(err), jsonform.Stable) // it holds only strings
			return string(text)
		},
		SingleInstanceLock: &options.SingleInstanceLock{
			UniqueId:               fmt.Sprintf("arenabridge-%.8x", sha256.Sum256([]byte(stateDir))),
			OnSecondInstanceLaunch: func(options.SecondInstanceData) { desktop.raise() },
		},
		// A dropped file or link would take the page's place. This does nothing on Windows, so the page refuses drops too.
		DragAndDrop: &options.DragAndDrop{DisableWebViewDrop: true},
		Windows:     &windows.Options{WebviewUserDataPath: filepath.Join(stateDir, "webview")},
		// With the GPU, WebKitGTK leaves the window blank under some drivers.
		Linux: &linux.Options{Icon: icon, ProgramName: "arenabridge", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:   &mac.Options{About: &mac.AboutInfo{Title: appName, Icon: icon}},
	}
}
