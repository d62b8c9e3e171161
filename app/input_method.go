package main

import (
	"cmp"
	"os"
	"regexp"
	"runtime"
	"strings"
)

// defaultsToXIM matches the locales in which GTK may choose XIM by itself.
var defaultsToXIM = regexp.MustCompile(`^(ja|ko|th|zh)`)

// avoidXIM keeps GTK from its XIM input module. Under that, WebKitGTK stops
// drawing once a text field has the focus, while clicks still act.
func avoidXIM() {
	if modules := inputModules(os.Getenv); modules != "" && runtime.GOOS == "linux" {
		_ = os.Setenv("GTK_IM_MODULE", modules) // fails only for a malformed name
	}
}

// inputModules returns the modules for GTK to try in turn, or "" if it would not use XIM anyway.
func inputModules(getenv func(string) string) string {
	chosen, locale := getenv("GTK_IM_MODULE"), cmp.Or(getenv("LC_ALL"), getenv("LC_CTYPE"), getenv("LANG"))
	onX11 := getenv("WAYLAND_DISPLAY") == "" || getenv("GDK_BACKEND") == "x11"
	server := strings.ToLower(strings.TrimPrefix(getenv("XMODIFIERS"), "@im="))
	switch {
	case !onX11 || strings.Contains(chosen, "simple"):
		return ""
	case chosen != "" && chosen != "xim" && defaultsToXIM.MatchString(locale):
		return chosen + ":gtk-im-context-simple" // for when that one is not installed
	case chosen == "xim" || chosen == "" && defaultsToXIM.MatchString(locale):
		if server == "" || server == "xim" {
			return "ibus:fcitx:gtk-im-context-simple"
		}
		return server + ":gtk-im-context-simple"
	}
	return ""
}
