// Package e2e tests examen from outside: the built binary, real HTTP on
// loopback and a real database. It has no code of its own.
package e2e
