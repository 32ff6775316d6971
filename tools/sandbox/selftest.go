package sandbox

import (
	"context"
	_ "embed"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
)

var (
	//go:embed selftest.py
	selfTestCode string
	//go:embed shelltest.sh
	shellTestCode string
)

// past is a little more than so many MiB, in bytes.
func past(limit int) int64 { return int64(limit+1) << 20 }

// selfTest tries each guard, also against this process, whose environment holds the keys.
func (s *Sandbox) selfTest(ctx context.Context) error {
	session := s.NewSession()
	defer session.Close()
	return withTargets(func(port int, secret string) (Result, error) {
		const targets = "port, secret, parent, too_much = %d, %q, %d, %d\n"
		return session.Run(ctx, fmt.Sprintf(targets, port, secret, os.Getpid(), past(memoryMiB))+selfTestCode)
	})
}

func (s *Shells) selfTest(ctx context.Context) error {
	shell, err := s.Start(ctx, nil)
	if err != nil {
		return err
	}
	defer shell.Close()
	return withTargets(func(port int, secret string) (Result, error) {
		limits := strings.Fields(fmt.Sprintln(s.tasks(), past(s.DiskMB), past(s.MemoryMB)))
		targets := append([]string{fmt.Sprint(port), secret}, limits...)
		outcome, err := shell.Do(ctx, Action{Command: shellTestCode, Arguments: targets})
		return Result{Output: outcome.Output + outcome.Lost}, err
	})
}

// withTargets gives a self-test a file and a loopback listener of its own. The test must print only "done".
func withTargets(test func(port int, secret string) (Result, error)) error {
	folder, err := os.MkdirTemp("", "examen-self-test-")
	if err != nil {
		return fmt.Errorf("setting up the self-test: %w", err)
	}
	defer os.RemoveAll(folder)
	secret := filepath.Join(folder, "secret")
	if err := os.WriteFile(secret, nil, 0o600); err != nil {
		return fmt.Errorf("setting up the self-test: %w", err)
	}
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return fmt.Errorf("setting up the self-test: %w", err)
	}
	defer listener.Close()

	result, err := test(listener.Addr().(*net.TCPAddr).Port, secret)
	if err != nil {
		return err
	}
	if result.Output != "done\n" {
		findings := strings.TrimSpace(strings.TrimSuffix(result.Output, "done\n"))
		return fmt.Errorf("the self-test failed: %s", strings.ReplaceAll(findings, "\n", ", "))
	}
	return nil
}
