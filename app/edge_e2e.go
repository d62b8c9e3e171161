//go:build e2e

package main

import (
	"encoding/json/v2"
	"os"

	"arenabridge/internal/agent/tunnel"
	"arenabridge/internal/platform/jsonform"
)

// tunnelEdge is the test's stand-in. With none given, it is an edge that can't
// be reached, so that a test never contacts Cloudflare.
func tunnelEdge() (edge tunnel.Edge, err error) {
	given := os.Getenv("ARENABRIDGE_TEST_EDGE")
	if given == "" {
		return tunnel.Edge{Scheme: "http"}, nil
	}
	err = json.Unmarshal([]byte(given), &edge, jsonform.AnyCase)
	return edge, err
}
