// Package bench holds only benchmarks. They build the real program, start it
// with `serve`, and measure it through its listeners: beside ripgrep and the
// reference MCP file server, at ten times the size, and under load.
//
// A target that is missed is marked in the table and fails nothing, since a
// busy machine can miss any. A wrong answer or a lost event does fail.
//
// They are behind the build tag bench, and read Linux's /proc.
// `build/task bench` installs what they need and runs them.
package bench
