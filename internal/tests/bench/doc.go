// Package bench holds only benchmarks. They build the real program, start it
// with `serve`, and measure it through its listeners: beside ripgrep and the
// reference MCP file server, at ten times the size, at each limit, and under load.
//
// A target for speed that is missed is marked in the table and fails nothing,
// since a busy machine can miss any. A wrong answer or a lost event does fail,
// and so does a bound on memory, disk or the operator's controls.
//
// They are behind the build tag bench, and read Linux's /proc.
// `build/task bench` installs what they need and runs them.
package bench
