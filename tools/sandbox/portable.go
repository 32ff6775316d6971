package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// portableName is the program in ./supervisor, which a release for another system has beside examen.
const portableName = "examen-supervisor"

// linuxSupervisors are the ways to find a program that can supervise a container. examen
// itself can, unless it was built for another system, or for a C library that the image lacks.
func linuxSupervisors() (ways []func(context.Context) (string, error)) {
	at := func(path string) func(context.Context) (string, error) {
		return func(context.Context) (string, error) { return path, nil }
	}
	if _, err := os.Stat(besideExamen()); err == nil {
		ways = append(ways, at(besideExamen()))
	}
	if runtime.GOOS == "linux" && initCalled {
		ways = append(ways, at("/proc/self/exe"))
	}
	return append(ways, buildSupervisor)
}

func besideExamen() string {
	self, _ := os.Executable()
	self, _ = filepath.EvalSymlinks(self) // without either, it is looked for and not found
	return filepath.Join(filepath.Dir(self), portableName)
}

// buildSupervisor uses the source that examen was built from. Go's cache makes that quick.
func buildSupervisor(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	_, thisFile, _, _ := runtime.Caller(0)
	path := filepath.Join(cache, "examen", portableName)
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", path, "./supervisor")
	build.Dir = filepath.Dir(thisFile)
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+runtime.GOARCH)
	if err := build.Run(); err != nil {
		return "", fmt.Errorf("it needs %s, which could not be built (%w). Copy it there from examen's release archive",
			besideExamen(), err)
	}
	return path, nil
}
