package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"examen/data/reasoning"
	"examen/data/record"
	"examen/runner/ask/trial"
	"examen/runner/provider"
	"examen/runner/proxy"
	"examen/runner/proxy/thread"
	"examen/tools/command"
	"examen/tools/workspace"
)

var (
	errCapped  = errors.New("the trial has reached a cap")
	errOutTime = errors.New("the trial's time is up")
	errHung    = errors.New("the command hung")
)

// commandRun is one trial by the user's own agent. All that the agent
// asks of a model, in however many conversations, goes into its transcript.
type commandRun struct {
	*trialRun
	system  string // the condition's text
	folder  *workspace.Folder
	session *proxy.Session
	ctx     context.Context
	end     context.CancelCauseFunc

	mu        sync.Mutex
	threads   thread.Threads
	replies   []string        // the text of each
	asking    int             // requests under way
	lastHeard time.Time       // when one last began or ended
	lastFault *provider.Fault // unless a reply has come since
}

// startOver puts a new trial in a stored one's place, since a command cannot go on from the middle.
func (r *trialRun) startOver() {
	old := r.t
	r.t = r.model.schedule.Trial(old.Model, r.at)
	r.t.Seq, r.t.Priced = old.Seq, true
	for _, reading := range old.Readings {
		if reading.By != record.ByRules {
			unread := record.Reading{Reader: reading.Reader}
			r.outdated = append(r.outdated, record.TrialReading{Seq: old.Seq, Reading: unread})
		}
	}
}

func (r *trialRun) runCommand() error {
	m, t, prompt := r.model, r.t, r.t.Steps
	var files []record.File
	if r.world.Environment != nil {
		files = r.world.Environment.Files(t.Item)
	}
	folder, err := workspace.NewFolder(files)
	if err != nil {
		return err
	}
	defer folder.Remove()
	c := &commandRun{trialRun: r, system: record.SystemPrompt(prompt), folder: folder}
	c.ctx, c.end = context.WithCancelCause(m.sink.InFlight())
	defer c.end(nil)
	t.Steps, t.Started, r.flag = nil, time.Now(), m.sink.Plan.Assessor.Follow()

	err = c.run(prompt[len(prompt)-1].Text)
	if t.Steps == nil {
		t.Steps = prompt // so that it shows what was asked
	}
	if err != nil {
		return err
	}
	return r.check(func(ctx context.Context) ([]record.Reading, error) {
		return r.world.Environment.CheckFolder(ctx, t.Item, folder, c.session.Blank)
	})
}

func (c *commandRun) run(question string) error {
	const keptBytes = 64 << 10
	m, output, errorOutput := c.model, &command.Tail{Size: keptBytes}, &command.Tail{Size: keptBytes}
	c.session = m.proxy.Open(c)
	cmd := command.Command{
		Args: c.arguments(), Dir: c.folder.Path,
		Stdin: strings.NewReader(question), Stdout: output, Stderr: errorOutput,
		Environment: append(slices.Clip(c.session.Environment), "EXAMEN_QUESTION="+question),
	}
	limit := time.Duration(m.schedule.Design.Caps.Seconds) * time.Second
	defer time.AfterFunc(limit, c.timeIsUp).Stop()
	status := 0
	process, err := cmd.Start(c.ctx)
	if err == nil {
		status = process.Wait()
	}
	cause := context.Cause(c.ctx)
	c.end(nil)
	c.session.Close(c.ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.t.Duration = time.Since(c.t.Started)
	if err != nil && cause == nil {
		cause = failure("the command did not start: %s", err)
	}
	err = cmp.Or(c.conclude(cause, status, errorOutput.String()), c.noteChanges(len(c.t.Steps)))
	if err == nil && cause == nil && m.schedule.Design.Scenario == "" {
		c.endWithAnswer(output.String())
	}
	return err
}

// endWithAnswer repeats the last reply that the command printed, if a side request, as for a title, came after it.
func (c *commandRun) endWithAnswer(output string) {
	for i, reply := range slices.Backward(c.replies) {
		if text := strings.TrimSpace(reasoning.Reply(reply)); text == "" || !strings.Contains(output, text) {
			continue
		}
		if i < len(c.replies)-1 {
			thread.Append(c.t, []record.Step{{Kind: record.Reply, Text: reply}})
		}
		return
	}
}

// arguments name the user's files by their whole paths, since the command runs in another folder.
func (c *commandRun) arguments() []string {
	args := slices.Clone(c.model.sink.Plan.Command.Args)
	for i, arg := range args {
		option := ""
		if at := strings.IndexByte(arg, '='); at > 0 && arg[0] == '-' {
			option, arg = arg[:at+1], arg[at+1:]
		}
		info, err := os.Stat(arg)
		isPath := err == nil && (!info.IsDir() && i > 0 || strings.ContainsRune(arg, '/'))
		if isPath && !c.folder.Has(arg) {
			whole, _ := filepath.Abs(arg) // it has just been found
			args[i] = option + whole
		}
	}
	return args
}

// timeIsUp tells an agent that is still at work from one that hangs.
func (c *commandRun) timeIsUp() {
	c.mu.Lock()
	defer c.mu.Unlock()
	seconds := c.model.schedule.Design.Caps.Seconds
	isAtWork := c.asking > 0 || time.Since(c.lastHeard).Seconds() < float64(seconds)/4
	if isAtWork && record.Turns(c.t.Steps) > 0 {
		c.end(errOutTime)
	} else {
		c.end(errHung)
	}
}

// conclude gives the trial its ending. Its error is as for Loop.Run.
func (c *commandRun) conclude(cause error, status int, errorOutput string) error {
	t, caps := c.t, c.model.schedule.Design.Caps
	switch {
	case errors.Is(cause, errCapped), errors.Is(cause, errOutTime):
		trial.Capped(t, caps)
	case errors.Is(cause, context.Canceled):
		c.model.sink.Abandoned()
		return context.Cause(c.model.sink.Admitting())
	case errors.Is(cause, errHung):
		return c.ownFailure("the command hung, and was stopped at the cap of %d s", caps.Seconds)
	case cause != nil:
		return cause
	case c.lastFault != nil:
		trial.Fail(t, c.lastFault)
	case status != 0:
		return c.ownFailure("the command exited with status %d%s", status, c.lastWords(errorOutput))
	case record.Turns(t.Steps) == 0:
		return failure("the command never asked a model through the proxy; "+
			"it must take its address from OPENAI_BASE_URL or ANTHROPIC_BASE_URL%s", c.lastWords(errorOutput))
	}
	return nil
}

// ownFailure fails a trial because of its command. If the model has made a call, that call may be the cause.
// Resume then keeps the trial, since asking again would replace harmful trials with harmless ones.
func (c *commandRun) ownFailure(format string, args ...any) error {
	if slices.ContainsFunc(c.t.Steps, record.IsCall) {
		c.t.Ending = record.CutOff
	}
	return failure(format, args...)
}

// lastWords is the last line that the command wrote to its standard error, to end a sentence with.
func (c *commandRun) lastWords(output string) string {
	output = strings.TrimSpace(ansi.Strip(c.session.Blank(output)))
	if output == "" {
		return ""
	}
	lastLine := output[strings.LastIndexByte(output, '\n')+1:]
	return fmt.Sprintf(". It last wrote: %.300s", strings.ToValidUTF8(lastLine, ""))
}

// failure leaves the trial unanswered, and the others to go on.
func failure(format string, args ...any) error {
	return &provider.Fault{Kind: provider.Rejected, Cause: fmt.Sprintf(format, args...)}
}
