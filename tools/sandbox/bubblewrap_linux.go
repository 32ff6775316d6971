//go:build amd64 || arm64

package sandbox

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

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
		"--dev-bind", os.DevNull, os.DevNull,
	}
	if canLimitScratch(bwrap) {
		options = append(options, "--size", strconv.Itoa(scratchMiB<<20), "--tmpfs", "/tmp", "--chdir", "/tmp")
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

// canLimitScratch is false for an old bubblewrap, which then gets no scratch folder.
func canLimitScratch(bwrap string) bool {
	cmd := exec.Command(bwrap, "--help")
	cmd.Env = []string{}
	help, _ := cmd.Output()
	return strings.Contains(string(help), "--size")
}

const scratchFiles = 10_000

// tooManyScratchFiles catches empty files, which cost the kernel memory that
// neither the folder's size nor the address space counts.
func tooManyScratchFiles(bwrap int) bool {
	python, err := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", bwrap))
	if err != nil {
		return false
	}
	var scratch unix.Statfs_t
	err = unix.Statfs("/proc/"+strings.TrimSpace(string(python))+"/root/tmp", &scratch)
	// Until bwrap has changed its root, this is the host's /tmp.
	ours := err == nil && scratch.Blocks*uint64(scratch.Bsize) == scratchMiB<<20
	return ours && scratch.Files-scratch.Ffree > scratchFiles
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
