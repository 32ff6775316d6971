//go:build !unix

package command

import (
	"os"
	"os/exec"
)

func detach(*exec.Cmd)                  {}
func (p *Process) terminate() error     { return p.cmd.Process.Kill() }
func (p *Process) killRest()            {}
func status(state *os.ProcessState) int { return state.ExitCode() }
