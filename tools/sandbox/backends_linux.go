//go:build amd64 || arm64

package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

const remedy = "Install bubblewrap (apt install bubblewrap, or dnf install bubblewrap) and allow it user namespaces, or use Linux 6.2 or later with Landlock enabled"

func backends() []backend {
	return []backend{
		{name: "bubblewrap", command: bubblewrapCommand, overMemory: tooManyScratchFiles},
		{name: "Landlock", command: landlockCommand},
	}
}

// readable lists what Python needs in order to run. It is less than /usr, since
// containers often keep a project, with its .env, in /usr/src.
func (p interpreter) readable() []string {
	paths := []string{
		"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/usr/share/zoneinfo",
		filepath.Join(p.Prefix, "lib"), p.Stdlib, p.Executable,
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

// detached keeps the child away from the terminal, and kills it if examen dies.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}
