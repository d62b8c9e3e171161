//go:build !windows

package proxy

import (
	"context"
	"net/url"
)

// systemProxy finds none: here the environment is the system's setting.
func systemProxy(_ context.Context, target *url.URL) string { return systemSettings{}.proxyFor(target) }
