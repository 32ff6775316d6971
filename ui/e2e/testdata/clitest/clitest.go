// Package clitest drives the built examen binary, for tests and benchmarks.
package clitest

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"testing"

	"examen/tools/sandbox"
)

var (
	buildDir string
	build    = sync.OnceValues(func() (string, error) {
		noteSources()
		path := filepath.Join(buildDir, "examen.exe")
		args := []string{"build", "-o", path}
		if os.Getenv("EXAMEN_TEST_RACE") != "" {
			args = append(args, "-race")
		}
		command := exec.Command("go", append(args, ".")...)
		command.Dir = root()
		if output, err := command.CombinedOutput(); err != nil {
			return "", fmt.Errorf("building examen: %w\n%s", err, output)
		}
		return path, nil
	})
)

// noteSources lists the repository's folders. go test then knows that its cached
// result depends on them, though no test imports what the binary is built from.
func noteSources() {
	_ = filepath.WalkDir(root(), func(_ string, entry fs.DirEntry, err error) error { // the build reports any fault
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	})
}

// Main is the TestMain of a package that uses the binary.
func Main(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == agentArgument {
		os.Exit(runAgent(os.Args[2:]))
	}
	sandbox.Init() // tests ask whether this machine has one
	// Under nohup the binary would inherit an ignored hang-up. A handled one is not inherited.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	var err error
	if buildDir, err = os.MkdirTemp("", "examen-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	m.Run()
}

func root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..", "..")
}

// Shared is a path in the reference material beside the repository. The test is
// skipped when that is absent.
func Shared(t testing.TB, path string) string {
	t.Helper()
	path = filepath.Join(root(), "..", "shared", path)
	if _, err := os.Stat(path); err != nil {
		t.Skip("no reference material")
	}
	return path
}

// User is an empty folder, and an environment that has none of the real one's keys.
type User struct {
	T      testing.TB
	Binary string
	Dir    string
	Env    []string             // a later entry wins
	As     *syscall.SysProcAttr // to run as another account; usually nil
}

// NewUser builds the binary, the first time. Simulated models answer at once.
func NewUser(t testing.TB, env ...string) *User {
	t.Helper()
	binary, err := build()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	base := []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "LANG=C.UTF-8", "EXAMEN_SIM_PACE=0", "GORACE=halt_on_error=1",
		"EXAMEN_CONTAINER=no-engine", // so that no test pulls an image
	}
	return &User{T: t, Binary: binary, Dir: dir, Env: append(base, env...)}
}

// Path is a file in the user's folder.
func (u *User) Path(name string) string { return filepath.Join(u.Dir, name) }

// Write puts a file in the user's folder.
func (u *User) Write(name, text string) {
	u.T.Helper()
	path := u.Path(name)
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
	if err != nil {
		u.T.Fatal(err)
	}
}

// Command is examen with these arguments, not yet started.
func (u *User) Command(args ...string) *exec.Cmd {
	command := exec.Command(u.Binary, args...)
	command.Dir, command.Env, command.SysProcAttr = u.Dir, u.Env, u.As
	return command
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Try runs a command to its end.
func (u *User) Try(args ...string) Result {
	u.T.Helper()
	var stdout, stderr bytes.Buffer
	command := u.Command(args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		u.T.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// Run is Try for a command that must succeed. It returns the standard output.
func (u *User) Run(args ...string) string {
	u.T.Helper()
	result := u.Try(args...)
	if result.Status != 0 {
		u.T.Fatalf("examen %q: status %d\n%s", args, result.Status, result.Stderr)
	}
	return result.Stdout
}
