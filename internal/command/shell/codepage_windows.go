package shell

import (
	"cmp"
	"fmt"

	"golang.org/x/sys/windows"

	"arenabridge/internal/platform/charset"
)

// systemEncoding returns the code page in which programs that ignore the console's print, by
// its number and as an agent names it. The name is "" if it is UTF-8, or one that we can't decode.
func systemEncoding() (page uint32, name string) {
	page = windows.GetACP()
	eastAsian := map[uint32]string{932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5"}
	set, _ := charset.Named(cmp.Or(eastAsian[page], fmt.Sprint("windows-", page)))
	return page, set.Name
}
