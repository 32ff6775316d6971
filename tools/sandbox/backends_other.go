//go:build !darwin && !(linux && (amd64 || arm64))

package sandbox

const remedy = "Run examen on x86-64 or ARM64 Linux with python3 installed; on Windows, install WSL 2 for that"

func backends() []backend { return nil }
