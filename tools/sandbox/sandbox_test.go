package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"
)

// hostVariable makes the test binary stand in for an examen that is killed.
const hostVariable, hostImageVariable = "EXAMEN_TEST_SANDBOX_HOST", "EXAMEN_TEST_SANDBOX_HOST_IMAGE"

func TestMain(m *testing.M) {
	Init()
	switch hosted := os.Getenv(hostVariable); {
	case hosted == "":
		m.Run()
	case strings.HasPrefix(hosted, "sleep"):
		hostShell(hosted)
	default:
		hostSleepingPython(hosted)
	}
}

func hostSleepingPython(name string) {
	ctx := context.Background()
	for _, candidate := range backends() {
		if candidate.name != name {
			continue
		}
		if box, err := detect(ctx, []backend{candidate}); err == nil {
			session := box.NewSession()
			_, _ = session.Run(ctx, "import time")
			fmt.Println("ready")
			_, _ = session.Run(ctx, "time.sleep(12)")
		}
	}
}

// onEachBackend skips a backend that cannot start here, and fails one that
// starts and then lets something through.
func onEachBackend(t *testing.T, test func(*testing.T, *Session)) {
	for _, candidate := range backends() {
		t.Run(candidate.name, func(t *testing.T) {
			box, err := detect(t.Context(), []backend{candidate})
			if err != nil {
				if strings.Contains(err.Error(), "code could") {
					t.Fatal(err)
				}
				t.Skip(err)
			}
			session := box.NewSession()
			defer session.Close()
			test(t, session)
		})
	}
}

func run(t *testing.T, session *Session, code string) Result {
	t.Helper()
	result, err := session.Run(t.Context(), code)
	if err != nil {
		t.Fatalf("%s: %v", code, err)
	}
	return result
}

func wantOutput(t *testing.T, session *Session, code, want string) {
	t.Helper()
	if got := run(t, session, code); got != (Result{Output: want}) {
		t.Errorf("%s\ngave %+v, want %q", code, got, want)
	}
}

func wantFailure(t *testing.T, session *Session, code string, parts ...string) {
	t.Helper()
	got := run(t, session, code)
	if !got.Failed {
		t.Errorf("%s\nsucceeded: %q", code, got.Output)
	}
	for _, part := range parts {
		if !strings.Contains(got.Output, part) {
			t.Errorf("%s\ngave %.500q, want %q in it", code, got.Output, part)
		}
	}
}

func TestBehavesAsAREPL(t *testing.T) {
	onEachBackend(t, func(t *testing.T, session *Session) {
		if session.process != nil {
			t.Error("Python started before the first call")
		}
		for _, step := range []struct{ code, want string }{
			{"x = 6", ""},
			{"def times(n):\n    return x * n\n\ntimes(7)", "42\n"},
			{"_ + 1", "43\n"},
			{"'漢字'", "'漢字'\n"},
			{"None", ""},
			{"# only a comment", ""},
			{"import sys; print('a', end=''); print('b', file=sys.stderr); print('c')", "ab\nc\n"},
			{`_ = sys.stdout.buffer.write(b'\xff')`, "\uFFFD"},
			{"sys.exit()", ""},
			{"import json; json.loads = None", ""},
			{"import asyncio; asyncio.run(asyncio.sleep(0.001, 'woke'))", "'woke'\n"},
			{"import csv, datetime, decimal, random, re, statistics, uuid, zlib; __name__", "'__main__'\n"},
			{"len('" + strings.Repeat("x", 1<<20) + "')", "1048576\n"},
		} {
			wantOutput(t, session, step.code, step.want)
		}
		wantFailure(t, session, "print('before')\nx / 0", "before\nTraceback", "line 2", "x / 0", "ZeroDivisionError")
		wantFailure(t, session, "def (", "SyntaxError")
		wantFailure(t, session, "input()", "EOFError")
		wantFailure(t, session, "exit(3)", "SystemExit: 3")
		if got := run(t, session, "1 / 0").Output; strings.Contains(got, "<string>") {
			t.Errorf("the traceback shows the loop's own frames: %s", got)
		}
		wantOutput(t, session, "x", "6\n")
	})
}

func TestSessionsShareNothing(t *testing.T) {
	onEachBackend(t, func(t *testing.T, first *Session) {
		run(t, first, "mine = 1")
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				other := first.box.NewSession()
				defer other.Close()
				if got, err := other.Run(t.Context(), "'mine' in dir()"); err != nil || got.Output != "False\n" {
					t.Errorf("got %+v, %v", got, err)
				}
			})
		}
		group.Wait()
	})
}

func TestRestartsAfterATimeoutOrAnExit(t *testing.T) {
	onEachBackend(t, func(t *testing.T, session *Session) {
		run(t, session, "x = 1")
		wantFailure(t, session, "import os; os._exit(0)", "Python exited", "restarted")
		wantFailure(t, session, "x", "NameError")

		session.box.callTime = 400 * time.Millisecond
		wantFailure(t, session, "print('so far')\nwhile True: pass", "so far\nTimed out", "restarted")
		session.box.callTime = callTime
		wantOutput(t, session, "1 + 1", "2\n")
	})
}

func TestCancellingIsAnErrorAndEndsPython(t *testing.T) {
	onEachBackend(t, func(t *testing.T, session *Session) {
		run(t, session, "import time")
		exited := session.process.exited
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(50*time.Millisecond, cancel)
		if _, err := session.Run(ctx, "time.sleep(8)"); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		select {
		case <-exited:
		default:
			t.Error("Python was not waited for")
		}
	})
}

func TestABrokenSandboxIsAnError(t *testing.T) {
	onEachBackend(t, func(t *testing.T, session *Session) {
		session.box.python.Executable += "-removed"
		if got, err := session.Run(t.Context(), "1"); err == nil || !strings.Contains(err.Error(), "starting the sandbox") {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestNoBackendSaysWhatToInstall(t *testing.T) {
	if box, err := detect(t.Context(), nil); box != nil || err == nil || !strings.Contains(err.Error(), remedy) {
		t.Errorf("got %v, %v", box, err)
	}
}

func BenchmarkFirstCall(b *testing.B) {
	for _, candidate := range backends() {
		b.Run(candidate.name, func(b *testing.B) {
			box, err := detect(b.Context(), []backend{candidate})
			if err != nil {
				b.Skip(err)
			}
			for b.Loop() {
				session := box.NewSession()
				if _, err := session.Run(b.Context(), "1"); err != nil {
					b.Fatal(err)
				}
				session.Close()
			}
		})
	}
}

func hostShell(command string) {
	ctx := context.Background()
	shells, _ := DetectShells(ctx, os.Getenv(hostImageVariable), Limits{})
	shell, _ := shells.Start(ctx, nil)
	_, _ = shell.Do(ctx, Action{Command: "setsid " + command + " &"})
	fmt.Println("ready")
	_, _ = shell.Do(ctx, Action{Command: command})
}
