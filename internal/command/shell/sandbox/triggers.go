package sandbox

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// triggerPatterns match the files of a repository that can make git run a program.
var triggerPatterns = strings.Fields(`config config.worktree commondir info/attributes hooks/* modules/*/config modules/*/hooks/*`)

// GitTriggers returns a fingerprint of each hook and config in the folder
// dotGit, by its path from there. Only the sandbox keeps them from changing.
func GitTriggers(dotGit string) map[string]string {
	prints := map[string]string{}
	for _, pattern := range triggerPatterns {
		names, _ := fs.Glob(os.DirFS(dotGit), pattern) // the patterns are well formed
		for _, name := range names {
			file := filepath.Join(dotGit, name)
			if info, err := os.Stat(file); err == nil && !strings.HasSuffix(name, ".sample") {
				prints[name] = fmt.Sprint(info.Mode(), info.Size(), sha256.Sum256([]byte(readSmall(file))))
			}
		}
	}
	return prints
}
