package settings

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"
)

func TestPrivateDirAdmitsNoOtherAccount(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "状态", "data")
	for range 2 {
		if err := MakePrivateDir(dir); err != nil {
			t.Fatal(err)
		}
	}
	descriptor, err := windows.GetNamedSecurityInfo(dir, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		t.Fatal(err)
	}
	list := descriptor.String()
	for _, group := range []string{"WD", "AU", "BU"} { // everyone, authenticated users, users
		if strings.Contains(list, ";"+group+")") {
			t.Errorf("the access list admits %s: %s", group, list)
		}
	}
	if err := WriteFile(filepath.Join(dir, "a.token"), nil); err != nil {
		t.Errorf("the user is locked out: %v", err)
	}
}
