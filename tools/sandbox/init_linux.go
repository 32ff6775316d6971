//go:build amd64 || arm64

package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Go cannot run code between fork and exec, so examen starts itself again under one of these names.
const (
	landlockName   = "examen-sandbox"
	namespacesName = "examen-python"
	builderName    = "examen-workspace"
	supervisorName = "init" // which is what an agent's `ps` shows
)

// initCalled stops a program that never calls Init from starting itself for ever.
var initCalled bool

// Init must come first in main and in TestMain. It returns at once, except in
// a process that the sandbox started, where it never returns.
func Init() {
	initCalled = true
	var err error
	switch name := os.Args[0]; {
	case name == landlockName && len(os.Args) >= 3:
		runtime.LockOSThread()
		err = execUnderLandlock(filepath.SplitList(os.Args[1]), os.Args[2:])
	case name == namespacesName && os.Getpid() == 1 && len(os.Args) >= 3:
		runtime.LockOSThread()
		err = execInNamespaces(filepath.SplitList(os.Args[1]), os.Args[2:])
	case name == builderName && os.Getpid() == 1 && len(os.Args) >= 3:
		err = buildAndSupervise(os.Args[1], os.Args[2], os.Args[3:])
	case name == containerName && os.Getpid() == 1:
		keepAccessTimes()
		err = becomeSupervisor()
	case name == supervisorName && os.Getpid() == 1:
		err = supervise()
	default:
		return
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}
