// Package terminal tests the dashboard of the built binary, in tmux or on a
// pseudo-terminal. It has only tests and benchmarks.
package terminal
