//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

const ownRemedy = ". Or allow user namespaces, for examen's own sandbox: " +
	"on Ubuntu, even as a container's host, with `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`, " +
	"and in Docker with " +
	"`--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`"

const (
	nobody = 65534 // whom root's agents run as, since Linux does not limit root's processes

	keepCapabilitiesOnSetuid = 1 << 2 // SECBIT_NO_SETUID_FIXUP
)

// shellUsers are tried in turn. The root of a rootless container may have no other user.
func shellUsers() []int {
	switch {
	case !initCalled:
		return nil
	case os.Getuid() == 0:
		return []int{nobody, 0}
	}
	return []int{os.Getuid()}
}

// newNamespaces has the agent be that user outside them.
func newNamespaces(user int) *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{
		Setsid: true,
		Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET |
			unix.CLONE_NEWIPC | unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: agentID, HostID: user, Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: agentID, HostID: os.Getgid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_SYS_RESOURCE, unix.CAP_SETPCAP},
	}
	if user != os.Getuid() { // the builder starts as root, which can reach examen and Python wherever they are
		attributes.UidMappings = append(attributes.UidMappings, syscall.SysProcIDMap{Size: 1})
		attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: agentID, HostID: user, Size: 1}, {Size: 1}}
		attributes.GidMappingsEnableSetgroups = true
		attributes.Credential = &syscall.Credential{} // which drops root's other groups
	}
	return attributes
}

func namespacesCommand(python interpreter, args []string) (*exec.Cmd, error) {
	return pythonThrough(namespacesName, python, args, newNamespaces(os.Getuid()))
}

// execInNamespaces gives Python alone a scratch folder, and no /proc.
func execInNamespaces(readable, command []string) error {
	root := rootFS{readable: append(readable, os.DevNull), writable: []string{"/tmp"}, disk: Limits{DiskMB: scratchMiB}}
	if err := root.enter(); err != nil {
		return fmt.Errorf("building the file system: %w", err)
	}
	if err := errors.Join(os.Chdir("/tmp"), unix.Sethostname([]byte("sandbox"))); err != nil {
		return err
	}
	// The host's name is hidden here, so uname gives nothing away.
	return execConfined(command, seccompFilter(unix.SYS_UNAME))
}

func supervisorCommand(python interpreter, user int, limits Limits) *exec.Cmd {
	first := []string{builderName, python.Executable, strconv.Itoa(limits.DiskMB)}
	return &exec.Cmd{
		Path:        "/proc/self/exe",
		Args:        slices.Concat(first, systemPaths, python.readable()),
		Env:         []string{}, // nil would pass on examen's own, keys and all
		Dir:         "/",
		SysProcAttr: newNamespaces(user),
	}
}

// buildAndSupervise confines only its own thread, which is all that exec keeps.
func buildAndSupervise(python, diskMB string, readable []string) error {
	runtime.LockOSThread()
	size, err := strconv.Atoi(diskMB)
	if err != nil {
		return err
	}
	steps := []struct {
		what string
		do   func() error
	}{
		{"changing user", becomeAgent},
		{"building the file system", shellRoot(python, readable, size).enter},
		{"naming the host", func() error { return unix.Sethostname([]byte(hostName)) }},
		// The user's shell may have left files open.
		{"closing files", func() error { return unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC) }},
	}
	for _, step := range steps {
		if err := step.do(); err != nil {
			return fmt.Errorf("%s: %w", step.what, err)
		}
	}
	return becomeSupervisor()
}

// becomeSupervisor is the last step on either back end. It leaves behind whatever environment an engine has set.
func becomeSupervisor() error {
	runtime.LockOSThread()
	if err := dropShellPrivileges(); err != nil {
		return fmt.Errorf("dropping privileges: %w", err)
	}
	if err := loadFilter(shellFilter()); err != nil {
		return fmt.Errorf("loading the seccomp filter: %w", err)
	}
	return unix.Exec("/proc/self/exe", []string{supervisorName}, []string{"GOMAXPROCS=1"})
}

// becomeAgent keeps the capabilities, which last only until exec.
func becomeAgent() error {
	if err := unix.Prctl(unix.PR_SET_SECUREBITS, keepCapabilitiesOnSetuid, 0, 0, 0); err != nil {
		return err
	}
	for _, call := range []uintptr{unix.SYS_SETRESGID, unix.SYS_SETRESUID} {
		if _, _, errno := unix.RawSyscall(call, agentID, agentID, agentID); errno != 0 {
			return errno
		}
	}
	return nil
}

func dropShellPrivileges() error {
	return errors.Join(
		unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0),
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
	)
}
