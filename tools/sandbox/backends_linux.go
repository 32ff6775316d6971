//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const remedy = "Use Linux 6.2 or later with Landlock enabled, or Linux 5.14 or later with user namespaces allowed"

// backends has Landlock for machines that forbid user namespaces, as Docker and Ubuntu do by default.
func backends() []backend {
	return []backend{
		{name: "namespaces", command: namespacesCommand},
		{name: "Landlock", command: landlockCommand},
	}
}

// pythonThrough starts examen again under a name that makes it confine itself and then become Python.
func pythonThrough(name string, python interpreter, args []string, attributes *syscall.SysProcAttr) (*exec.Cmd, error) {
	if !initCalled {
		return nil, errors.New("this program does not call sandbox.Init")
	}
	readable := strings.Join(python.readable(), string(filepath.ListSeparator))
	args = slices.Concat([]string{name, readable, python.Executable}, args)
	return &exec.Cmd{Path: "/proc/self/exe", Args: args, SysProcAttr: attributes}, nil
}

// execConfined restricts only its own thread, which is all that exec keeps.
func execConfined(command []string, filter []unix.SockFilter) error {
	var none [2]unix.CapUserData
	err := errors.Join(
		unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]),
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
		unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(unix.SIGKILL), 0, 0, 0), // so that it dies with examen
	)
	if err != nil {
		return fmt.Errorf("dropping privileges: %w", err)
	}
	if err := loadFilter(filter); err != nil {
		return fmt.Errorf("loading the seccomp filter: %w", err)
	}
	return unix.Exec(command[0], command, nil)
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
