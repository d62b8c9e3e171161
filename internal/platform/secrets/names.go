package secrets

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// canonical makes the usual spellings of one folder equal.
func canonical(path string) string {
	path = filepath.Clean(path)
	if runtime.GOOS == "windows" {
		return strings.ToLower(path)
	}
	return path
}

// account is a secret's name in the keyring. Windows ignores letter case there,
// so all but lower-case letters, digits and a few marks are escaped: else the
// key of a model "GPT" would be sent to the upstream of one named "gpt".
func account(name string) string {
	var escaped strings.Builder
	for _, b := range []byte(name) {
		if strings.IndexByte("abcdefghijklmnopqrstuvwxyz0123456789-_./:", b) >= 0 {
			escaped.WriteByte(b)
		} else {
			fmt.Fprintf(&escaped, "%%%02x", b)
		}
	}
	return escaped.String()
}
