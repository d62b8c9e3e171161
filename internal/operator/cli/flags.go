package cli

import (
	"errors"
	"strings"
	"time"

	"arenabridge/internal/access"
)

// These types refuse a bad value while parsing, which makes it wrong usage.
type (
	tier     string
	mode     string
	duration string
	actionID string
)

func (t *tier) UnmarshalText(text []byte) error {
	parsed, err := access.ParseTier(string(text))
	if err != nil {
		return errors.New("must be ask, plan, code or exec")
	}
	*t = tier(parsed)
	return nil
}

func (m *mode) UnmarshalText(text []byte) error {
	parsed, err := access.ParseCommandMode(string(text))
	if err != nil {
		return errors.New("must be approve, sandbox or open")
	}
	*m = mode(parsed)
	return nil
}

func (d *duration) UnmarshalText(text []byte) error {
	if parsed, err := time.ParseDuration(strings.ToLower(string(text))); err != nil || parsed <= 0 {
		return errors.New("must be a length of time, such as 30m or 2h")
	}
	*d = duration(text)
	return nil
}

func (id *actionID) UnmarshalText(text []byte) error {
	if strings.HasPrefix(string(text), "task_") {
		return errors.New("that is a task's id, for `arenabridge tasks show` or `arenabridge tasks cancel`")
	}
	*id = actionID(text)
	return nil
}

// A count is a limit, of which zero would be no use.
type count int

func (c count) Validate() error {
	if c < 1 {
		return errors.New("must be 1 or more")
	}
	return nil
}
