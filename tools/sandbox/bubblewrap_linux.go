//go:build amd64 || arm64

package sandbox

import (
	"encoding/binary"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

func bubblewrapCommand(python interpreter, args []string) (*exec.Cmd, error) {
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, errors.New("bwrap is not installed")
	}
	options := []string{
		"--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--hostname", "sandbox",
		"--cap-drop", "ALL", "--die-with-parent", "--as-pid-1", "--seccomp", "3",
		"--size", strconv.Itoa(scratchMiB << 20), "--tmpfs", "/tmp", "--chdir", "/tmp",
		"--dev-bind", os.DevNull, os.DevNull,
	}
	for _, path := range python.readable() {
		options = append(options, "--ro-bind", path, path)
	}
	options = append(options, "--remount-ro", "/", "--", python.Executable)

	// The host's name is hidden here, so uname gives nothing away.
	filter, err := pipeOf(seccompFilter(unix.SYS_UNAME))
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(bwrap, slices.Concat(options, args)...)
	cmd.ExtraFiles = []*os.File{filter}
	cmd.SysProcAttr = detached()
	return cmd, nil
}

// pipeOf holds a filter for bwrap to read. It fits in the smallest pipe.
func pipeOf(filter []unix.SockFilter) (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if err := binary.Write(w, binary.NativeEndian, filter); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}
