// Package client holds client.py, the program through which an agent that has
// only a shell reaches the bridge.
//
// The agent downloads the file through the tunnel and compares it with the
// hash in its prompt, so the bytes must be the same on every platform: ASCII
// with LF endings, as .gitattributes ensures. A wary model reads it before
// running it, so it stays short and uses only Python 3.8's standard library.
package client

import (
	"crypto/sha256"
	_ "embed" // for Source
	"fmt"
)

// Source is client.py. It must not be modified.
//
//go:embed client.py
var Source []byte

// SHA256 returns the hash of [Source] as sha256sum prints it.
func SHA256() string { return fmt.Sprintf("%x", sha256.Sum256(Source)) }
