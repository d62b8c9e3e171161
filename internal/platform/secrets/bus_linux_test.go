package secrets

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"arenabridge/internal/platform/secrets/secretstest"
)

// wantAllToFail tries every method. Each must offer the way out.
func wantAllToFail(t *testing.T, s Store, want error) {
	t.Helper()
	_, getErr := s.Get("key")
	for method, err := range map[string]error{"Check": s.Check(), "Get": getErr, "Set": s.Set("key", "hunter2"), "Delete": s.Delete("key")} {
		if !errors.Is(err, want) || !strings.Contains(err.Error(), "environment variable") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %v", method, err, want)
		}
	}
}

func TestSessionWithoutKeyringWritesNoFile(t *testing.T) {
	secretstest.StartWithoutKeyring(t)
	scope := t.TempDir()
	t.Setenv("HOME", scope)
	wantAllToFail(t, New(scope), errUnavailable)
	if files, err := os.ReadDir(scope); len(files) > 0 || err != nil {
		t.Errorf("found %v, %v", files, err)
	}
}

func TestNoBusIsLaunched(t *testing.T) {
	for _, name := range []string{"bus", "dbus-session"} {
		if _, err := os.Stat(fmt.Sprintf("/run/user/%d/%s", os.Getuid(), name)); err == nil {
			t.Skip("this user has a session bus, which would be found")
		}
	}
	dir := t.TempDir()
	launcher := filepath.Join(dir, "dbus-launch")
	if err := os.WriteFile(launcher, []byte("#!/bin/sh\n: > \"$0.ran\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "")
	wantAllToFail(t, New(dir), errUnavailable)
	if _, err := os.Stat(launcher + ".ran"); err == nil {
		t.Error("dbus-launch was run")
	}
}

func TestLockedKeyringIsNotMistakenForAnEmptyOne(t *testing.T) {
	s, _ := newStore(t)
	set(t, s, "key", "value")
	bus, err := dbus.SessionBus()
	if err != nil {
		t.Fatal(err)
	}
	login := []dbus.ObjectPath{"/org/freedesktop/secrets/collection/login"}
	if err := bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets").Call("org.freedesktop.Secret.Service.Lock", 0, login).Err; err != nil {
		t.Fatal(err)
	}
	wantAllToFail(t, s, errUnavailable)
}

// A silentService answers nothing until it is closed.
type silentService chan struct{}

func (s silentService) OpenSession(string, dbus.Variant) *dbus.Error { <-s; return nil }
func (s silentService) Unlock([]dbus.ObjectPath) *dbus.Error         { <-s; return nil }

func TestSilentKeyringDoesNotHangUs(t *testing.T) {
	secretstest.StartWithoutKeyring(t)
	bus, err := dbus.SessionBus()
	if err != nil {
		t.Fatal(err)
	}
	service := make(silentService)
	defer close(service)
	if err := bus.Export(service, "/org/freedesktop/secrets", "org.freedesktop.Secret.Service"); err != nil {
		t.Fatal(err)
	}
	if _, err := bus.RequestName("org.freedesktop.secrets", 0); err != nil {
		t.Fatal(err)
	}
	s := New(t.TempDir())
	s.wait = 250 * time.Millisecond
	wantAllToFail(t, s, errNoAnswer)
}
