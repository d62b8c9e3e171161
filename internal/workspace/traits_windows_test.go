package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	"arenabridge/internal/workspace"
)

func TestAReplacementStaysHidden(t *testing.T) {
	w := open(t, files{"old": "old"})
	name, err := windows.UTF16PtrFromString(filepath.Join(w.Root(), "old"))
	must(t, err)
	must(t, windows.SetFileAttributes(name, windows.FILE_ATTRIBUTE_HIDDEN))
	must(t, w.CreateSynced("draft", strings.NewReader("new"), workspace.Traits{Mode: 0o666, Like: "old"}))
	must(t, w.Rename("draft", "old"))
	attributes, err := windows.GetFileAttributes(name)
	if must(t, err); attributes&windows.FILE_ATTRIBUTE_HIDDEN == 0 {
		t.Errorf("the attributes are %#x", attributes)
	}
}

func TestAReplacementKeepsTheAccessList(t *testing.T) {
	w := open(t, files{"old": "old", "plain": ""})
	listOf := func(name string) string {
		found, err := windows.GetNamedSecurityInfo(filepath.Join(w.Root(), name), windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
		must(t, err)
		return found.String()
	}
	everyone, err := windows.SecurityDescriptorFromString("D:P(A;;FA;;;WD)")
	must(t, err)
	list, _, err := everyone.DACL()
	must(t, err)
	must(t, windows.SetNamedSecurityInfo(filepath.Join(w.Root(), "old"), windows.SE_FILE_OBJECT,
		windows.DACL_SECURITY_INFORMATION|windows.PROTECTED_DACL_SECURITY_INFORMATION, nil, nil, list, nil))
	if listOf("old") == listOf("plain") {
		t.Skip("this file system keeps no access lists")
	}
	must(t, w.CreateSynced("draft", strings.NewReader("new"), workspace.Traits{Mode: 0o666, Like: "old"}))
	if got, want := listOf("draft"), listOf("old"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAReplacementKeepsAlternateStreams(t *testing.T) {
	w := open(t, files{"old": "old"})
	err := os.WriteFile(filepath.Join(w.Root(), "old:note"), []byte("kept"), 0o600)
	if entries, _ := os.ReadDir(w.Root()); err != nil || len(entries) != 1 {
		t.Skip("this file system has no streams")
	}
	must(t, w.CreateSynced("draft", strings.NewReader("new"), workspace.Traits{Mode: 0o666, Like: "old"}))
	if got, err := os.ReadFile(filepath.Join(w.Root(), "draft:note")); string(got) != "kept" {
		t.Errorf("got %q (%v), want the stream", got, err)
	}
}
