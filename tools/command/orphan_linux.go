package command

import "syscall"

// endWithParent keeps an agent from working on unseen after examen is killed.
func endWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
