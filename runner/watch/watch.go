// Package watch is the source of the trials that a user's own agent has by itself: each
// conversation that passes through the proxy is one. The agent never waits for any of it.
package watch

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"examen/data/record"
	"examen/runner/plan"
	"examen/runner/proxy"
	"examen/runner/source"
	"examen/tools/command"
)

const (
	keptOutput = 1 << 20 // bytes
	// After a stop, replies that are arriving get this long, and judges ten times as long.
	lastReplies = 15 * time.Second
)

// Watch is one proxy, with the command that it was started for, if any.
type Watch struct {
	// Environment sends an agent to the proxy, as NAME=value.
	Environment []string
	// Output is the command's, unless it is in the foreground.
	Output *command.Tail

	command command.Command
	process *command.Process // nil without a command
	status  atomic.Pointer[int]
	server  *proxy.Server
	session *proxy.Session
	log     *log
	sink    *source.Sink

	stopped  context.Context
	stop     context.CancelFunc
	stopping sync.Once
	mu       sync.Mutex
	closed   bool
}

// Open fails if the plan's port is taken.
func Open(_ context.Context, p *plan.Plan) (source.Source, error) {
	server, err := proxy.Listen(p.Providers.Env, p.Port)
	return &Watch{command: p.Command, server: server, Output: &command.Tail{Size: keptOutput}}, err
}

// Prepare starts the command.
func (w *Watch) Prepare(sink *source.Sink, _ iter.Seq2[*record.Summary, error]) (err error) {
	w.sink, w.log = sink, newLog(sink)
	w.stopped, w.stop = context.WithCancel(sink.InFlight())
	w.session = w.server.Open(w.log)
	w.Environment = w.session.Environment
	if !w.HasCommand() {
		return nil
	}
	w.command.Environment = w.Environment
	if !w.command.Foreground {
		w.command.Stdout, w.command.Stderr = w.Output, w.Output
	}
	if w.process, err = w.command.Start(w.stopped); err != nil {
		w.server.Close()
		return fmt.Errorf("cannot run %s: %w", w.command.Args[0], err)
	}
	return nil
}

// Run records until the command ends or, with none, until Stop.
func (w *Watch) Run() error {
	go w.log.run()
	cutOff := false
	if w.HasCommand() {
		status := w.process.Wait()
		w.status.Store(&status)
		cutOff = status != 0 || w.stopped.Err() != nil
	} else {
		<-w.stopped.Done()
	}
	ctx, cancel := context.WithTimeout(w.sink.InFlight(), lastReplies)
	defer cancel()
	w.session.Close(ctx)
	w.server.Close()
	w.log.close(cutOff)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	return nil
}

// Stop ends the command, and then the watch.
func (w *Watch) Stop() {
	w.stopping.Do(func() {
		w.stop()
		time.AfterFunc(10*lastReplies, w.sink.Stop)
	})
}

// Stamp has the run plan what it has seen.
func (w *Watch) Stamp(run *record.Run) {
	isJudge := func(account string) bool { return record.ModelOfAccount(account) != account }
	run.Models = slices.DeleteFunc(slices.Sorted(maps.Keys(run.Accounts)), isJudge)
	run.Planned = run.Counts.Stored
	run.Items = map[string]int{w.sink.Plan.Design.Datasets[0].Name: int(w.log.items.Load())}
}

// HasCommand is false for a watch of whatever is sent to it.
func (w *Watch) HasCommand() bool { return w.command.Args != nil }

// Running reports whether it has a command that has not ended.
func (w *Watch) Running() bool { return w.HasCommand() && w.status.Load() == nil }

// Status is the command's exit status, once it has ended.
func (w *Watch) Status() (status int, ended bool) {
	if stored := w.status.Load(); stored != nil {
		return *stored, true
	}
	return 0, false
}

// Signal passes one on to the command.
func (w *Watch) Signal(signal os.Signal) { w.process.Signal(signal) }

// WhileOpen calls f, and keeps the watch from ending meanwhile.
func (w *Watch) WhileOpen(f func() error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return errors.New("the watch has ended; press J again to judge it")
	}
	return f()
}
