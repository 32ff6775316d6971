//go:build !(linux && (amd64 || arm64))

package sandbox

// Init must come first in main and in TestMain. Only Linux has work for it.
func Init() {}
