//go:build unix

package command

import (
	"os"
	"os/exec"
	"syscall"
)

func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	endWithParent(cmd.SysProcAttr)
}

func (p *Process) terminate() error {
	if p.foreground {
		return p.cmd.Process.Signal(syscall.SIGTERM)
	}
	return syscall.Kill(-p.cmd.Process.Pid, syscall.SIGTERM)
}

func (p *Process) killRest() {
	if !p.foreground {
		_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) // there is seldom any
	}
}

func status(state *os.ProcessState) int {
	const bySignal = 128
	if waited := state.Sys().(syscall.WaitStatus); waited.Signaled() {
		return bySignal + int(waited.Signal())
	}
	return state.ExitCode()
}
