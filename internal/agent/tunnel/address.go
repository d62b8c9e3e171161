package tunnel

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"arenabridge/internal/platform/proxy"
)

// MarkPath is where an origin answers with its mark, for [CheckAddress].
const MarkPath = "/.well-known/arenabridge"

const (
	checkAgent = "ArenaBridge"
	// botAgent holds the words by which Cloudflare's "Block AI bots" knows hosted clients.
	botAgent = "ArenaBridge (checking access for Claude-User and ChatGPT-User)"

	checkAttempts = 3
)

// CheckAddress reports whether a tunnel's public address leads to the origin
// that answers with mark, and would for a hosted AI client. It first gives the
// name time to spread, and does nothing if the edge asks for no check.
func CheckAddress(ctx context.Context, edge Edge, finder proxy.Finder, url, mark string) (err error) {
	if edge = edge.orCloudflare(""); edge.CheckAfter == 0 {
		return nil
	}
	for range checkAttempts {
		select {
		case <-time.After(edge.CheckAfter):
		case <-ctx.Done():
			return ctx.Err()
		}
		if err = edge.checkAddress(ctx, finder, url, mark); err == nil || errors.Is(err, ErrBotsBlocked) {
			break
		}
	}
	return err
}

func (e Edge) checkAddress(ctx context.Context, finder proxy.Finder, url, mark string) error {
	status, body, err := e.request(ctx, finder, http.MethodGet, url+MarkPath, checkAgent)
	switch {
	case err != nil:
		return errAddressUnreachable.With("url", url).Because(err)
	case status == http.StatusForbidden:
		return ErrBotsBlocked.With("url", url)
	case string(body) != mark:
		return errAddressElsewhere.With("url", url).Because(fmt.Errorf("HTTP %d", status))
	}
	if status, _, _ := e.request(ctx, finder, http.MethodGet, url+MarkPath, botAgent); status == http.StatusForbidden {
		return ErrBotsBlocked.With("url", url)
	}
	return nil
}
