package access

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/settings"
)

var errCredentialFile = fault.Define(fault.Unavailable, "access.credential_file",
	"The token file {path} can't be used: {cause}.", "Check its permissions, or delete it and a new token will be made.")

// A Credential is a local listener's standing token, in a file that only the
// user can read.
type Credential struct {
	kind TokenKind
	path string

	mu    sync.Mutex
	token string
}

// OpenCredential reads the token at path, making one on first use. It never
// overwrites one, because clients have been configured with it.
func OpenCredential(kind TokenKind, path string) (*Credential, error) {
	c := &Credential{kind: kind, path: path}
	var err error
	if c.token, err = ReadToken(kind, path); errors.Is(err, fs.ErrNotExist) {
		err = c.Rotate()
	}
	return c, err
}

// ReadToken reads the token that a [Credential] keeps at path.
func ReadToken(kind TokenKind, path string) (string, error) {
	data, err := os.ReadFile(path)
	token := strings.Trim(string(data), "\ufeff \t\r\n")
	if err == nil && (!strings.HasPrefix(token, kind.prefix()) || len(token) < len(kind.prefix())+tokenSecretLen) {
		err = errHoldsNoToken.With("token", kind)
	}
	if err != nil {
		return "", errCredentialFile.With("path", path).Because(err)
	}
	return token, nil
}

// Token returns the current token.
func (c *Credential) Token() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.token
}

// Rotate replaces the token. The old one stops working at once.
func (c *Credential) Rotate() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	token := c.kind.New()
	if err := settings.WriteFile(c.path, []byte(token+"\n")); err != nil {
		return errCredentialFile.With("path", c.path).Because(err)
	}
	c.token = token
	return nil
}

// Check refuses any token but the current one.
func (c *Credential) Check(given string) error {
	if !SameSecret(given, c.Token()) {
		return c.kind.Refuse(given)
	}
	return nil
}
