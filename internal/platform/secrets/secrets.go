// Package secrets keeps the operator's keys and tokens in the operating
// system's keyring: Credential Manager on Windows, the Keychain on macOS, a
// Secret Service on Linux.
//
// There is no fallback to a file. Where no keyring works, the error says so and
// points to an environment variable. No call waits for ever, although a locked
// keyring may be showing a password dialog that nobody sees.
package secrets

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/zalando/go-keyring"

	"arenabridge/internal/platform/fault"
)

// MaxSize is the most bytes that a secret may have. The limit is Windows', and
// holds everywhere so that all systems behave alike.
const MaxSize = 2560

const (
	unlockWait = 30 * time.Second // time for a person to type the keyring's password
	checkWait  = 5 * time.Second
)

// ErrNotFound matches the error for a secret that is not in the keyring.
var ErrNotFound = fault.Define(fault.NotFound, "secrets.not_found",
	"The system's keyring holds no secret named {name}.",
	"Enter it again, or supply it through an environment variable.")

var (
	errUnavailable = fault.Define(fault.Unavailable, "secrets.unavailable",
		"No system keyring can be used here ({cause}), and ArenaBridge never keeps a secret in a plain file.",
		"Supply the secret through an environment variable instead, or start and unlock a keyring (on Linux, a Secret Service such as GNOME Keyring).")
	errNoAnswer = fault.Define(fault.Unavailable, "secrets.no_answer",
		"The system's keyring did not answer within {seconds} seconds. It may be locked.",
		"Unlock it and try again, or supply the secret through an environment variable.")
	errTooLarge = fault.Define(fault.TooLarge, "secrets.too_large",
		"The secret has {size} bytes, and the limit is 2,560, the most that Windows' keyring can hold.",
		"Check that you pasted only the secret, or supply it through an environment variable.")
)

// A Store is one bridge's part of the keyring.
type Store struct {
	service string
	wait    time.Duration
	seen    func(name, value string)
}

// New returns the store for a scope, the absolute path of a state folder, so
// that two bridges of one user keep their secrets apart.
func New(scope string) Store {
	// A digest, because Windows limits the length of a service's name.
	digest := sha256.Sum256([]byte(canonical(scope)))
	return Store{service: fmt.Sprintf("ArenaBridge-%x", digest[:8]), wait: unlockWait}
}

// Watched returns the store, made to pass seen each secret that it gets or sets.
func (s Store) Watched(seen func(name, value string)) Store {
	s.seen = seen
	return s
}

func (s Store) saw(name, value string) string {
	if s.seen != nil {
		s.seen(name, value)
	}
	return value
}

// Get returns a secret, or an error that matches [ErrNotFound].
func (s Store) Get(name string) (string, error) {
	value, err := within(s.wait, func() (string, error) { return keyring.Get(s.service, account(name)) })
	if errors.Is(err, keyring.ErrNotFound) {
		return "", ErrNotFound.With("name", name)
	}
	return s.saw(name, value), err
}

// Set stores a secret, in place of any of that name.
func (s Store) Set(name, value string) error {
	if len(value) > MaxSize {
		return errTooLarge.With("size", len(value))
	}
	s.saw(name, value)
	_, err := within(s.wait, func() (string, error) { return "", keyring.Set(s.service, account(name), value) })
	return err
}

// Delete removes a secret. It is no error if there is none.
func (s Store) Delete(name string) error {
	_, err := within(s.wait, func() (string, error) { return "", keyring.Delete(s.service, account(name)) })
	if errors.Is(err, keyring.ErrNotFound) {
		return nil
	}
	return err
}

// Check reports whether the keyring can be used. It stores nothing.
func (s Store) Check() error {
	s.wait = min(s.wait, checkWait)
	if _, err := s.Get("check"); !errors.Is(err, ErrNotFound) {
		return err
	}
	return nil
}

// within runs a keyring call for at most wait. The call cannot be cancelled, so
// one that is left behind may still take effect once the keyring is unlocked.
func within(wait time.Duration, call func() (string, error)) (string, error) {
	var value string
	done := make(chan error, 1)
	go func() {
		err := reachable()
		if err == nil {
			value, err = call()
		}
		done <- err
	}()
	select {
	case err := <-done:
		if err != nil {
			return "", errUnavailable.Because(err)
		}
		return value, nil
	case <-time.After(wait):
		return "", errNoAnswer.With("seconds", wait.Seconds())
	}
}
