package mask

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
)

const keySize = 32

// OpenKey returns the key that is kept at path. If there is none, or a crash cut it short, it makes one.
func OpenKey(path string) (Key, error) {
	key, err := os.ReadFile(path)
	if len(key) == keySize || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	key = make([]byte, keySize)
	rand.Read(key)
	return key, os.WriteFile(path, key, 0o600)
}
