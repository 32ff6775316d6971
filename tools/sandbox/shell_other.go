//go:build !(linux && (amd64 || arm64))

package sandbox

import "os/exec"

const shellRemedy = "Run examen on x86-64 or ARM64 Linux: " +
	"on Windows install WSL 2, and on macOS a Linux virtual machine"

// Init must come first in main and in TestMain. Only Linux has work for it.
func Init() {}

func shellUsers() []int { return nil }

func supervisorCommand(interpreter, int) *exec.Cmd { return nil }
