//go:build !e2e

package main

import "arenabridge/internal/agent/tunnel"

// tunnelEdge is Cloudflare. No setting can send a released build's traffic elsewhere.
func tunnelEdge() (tunnel.Edge, error) { return tunnel.Edge{}, nil }
