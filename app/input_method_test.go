package main

import (
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestTheWindowAvoidsXIMAndNoOtherInputMethod(t *testing.T) {
	for variables, want := range map[string]string{
		"LANG=en_US.UTF-8":                             "",
		"LANG=en_US.UTF-8 GTK_IM_MODULE=ibus":          "",
		"LANG=zh_CN.UTF-8 WAYLAND_DISPLAY=wayland-0":   "",
		"LANG=zh_CN.UTF-8 LC_ALL=C":                    "",
		"LANG=zh_CN.UTF-8":                             "ibus:fcitx:gtk-im-context-simple",
		"LANG=zh_CN.UTF-8 XMODIFIERS=@im=fcitx":        "fcitx:gtk-im-context-simple",
		"LANG=zh_CN.UTF-8 GTK_IM_MODULE=fcitx5":        "fcitx5:gtk-im-context-simple",
		"LANG=C GTK_IM_MODULE=xim XMODIFIERS=@im=SCIM": "scim:gtk-im-context-simple",
	} {
		environment := map[string]string{}
		for variable := range strings.FieldsSeq(variables) {
			name, value, _ := strings.Cut(variable, "=")
			environment[name] = value
		}
		if got := inputModules(func(name string) string { return environment[name] }); got != want {
			t.Errorf("%s: got %q, want %q", variables, got, want)
		}
	}
}

func TestXIMIsReplacedOnLinuxAlone(t *testing.T) {
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("XMODIFIERS", "@im=fcitx")
	t.Setenv("GTK_IM_MODULE", "xim")
	want := "xim"
	if runtime.GOOS == "linux" {
		want = "fcitx:gtk-im-context-simple"
	}
	avoidXIM()
	if got := os.Getenv("GTK_IM_MODULE"); got != want {
		t.Errorf("GTK_IM_MODULE: got %q, want %q", got, want)
	}
}
