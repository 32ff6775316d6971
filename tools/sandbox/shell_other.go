//go:build !(linux && (amd64 || arm64))

package sandbox

import "os/exec"

const ownRemedy, initCalled = "", false

// Init must come first in main and in TestMain. Only Linux has work for it.
func Init() {}

func shellUsers() []int { return nil }

func supervisorCommand(interpreter, int, Limits) *exec.Cmd { return nil }
