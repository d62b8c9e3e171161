// Package interop holds only tests, in which programs that we did not write
// judge a whole running bridge: the official MCP conformance suite, the official
// Go and TypeScript SDKs, Chromium, and cloudflared on a bad link.
//
// Those that are slow or need this folder's Node packages are behind the build
// tag interop. `build/task interop:test` installs the packages and runs them.
package interop
