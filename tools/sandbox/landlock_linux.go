//go:build amd64 || arm64

package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

func landlockCommand(python interpreter, args []string) (*exec.Cmd, error) {
	return pythonThrough(landlockName, python, args, &syscall.SysProcAttr{Setsid: true})
}

func execUnderLandlock(readable, command []string) error {
	if err := restrictFiles(readable); err != nil {
		return err
	}
	return execConfined(command, seccompFilter())
}

// restrictFiles grants no scratch folder: Landlock could not limit its size.
func restrictFiles(readable []string) error {
	// Every right up to truncation, which a kernel older than 6.2 refuses.
	handled := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_TRUNCATE<<1 - 1}
	const create = unix.SYS_LANDLOCK_CREATE_RULESET
	ruleset, _, errno := unix.Syscall(create, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return fmt.Errorf("this kernel's Landlock is absent, off or too old: %w", errno)
	}
	const readAndWrite = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_WRITE_FILE
	if err := grant(ruleset, os.DevNull, readAndWrite); err != nil {
		return err
	}
	for _, path := range readable {
		var access uint64 = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_EXECUTE
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			access |= unix.LANDLOCK_ACCESS_FS_READ_DIR
		}
		if err := grant(ruleset, path, access); err != nil {
			return err
		}
	}
	// Landlock asks this of an ordinary user.
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("dropping privileges: %w", err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return fmt.Errorf("applying the Landlock rules: %w", errno)
	}
	return nil
}

func grant(ruleset uintptr, path string, access uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("opening %s: %w", path, err)
	}
	defer unix.Close(fd)
	rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
	const add, beneath = unix.SYS_LANDLOCK_ADD_RULE, unix.LANDLOCK_RULE_PATH_BENEATH
	if _, _, errno := unix.Syscall6(add, ruleset, beneath, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
		return fmt.Errorf("granting access to %s: %w", path, errno)
	}
	return nil
}
