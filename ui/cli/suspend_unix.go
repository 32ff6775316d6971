//go:build unix

package cli

import (
	"os"
	"os/signal"
	"syscall"

	"examen/runner"
)

// unlockBeforeSuspending has Ctrl-Z wait for the end of a transaction. A process
// that slept with the database locked would hold up every other.
func unlockBeforeSuspending(lab *runner.Lab) {
	suspend := make(chan os.Signal, 1)
	signal.Notify(suspend, syscall.SIGTSTP)
	go func() {
		for range suspend {
			lab.WhileIdle(sleepUntilContinued)
		}
	}()
}

func sleepUntilContinued() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	if syscall.Kill(os.Getpid(), syscall.SIGSTOP) == nil {
		<-continued
	}
}
