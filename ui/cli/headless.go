package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"time"

	"examen/runner"
	"examen/runner/live"
	"examen/ui/wording"
)

const (
	noticeEvery = 5 * time.Second       // for one cause
	debounce    = 50 * time.Millisecond // within which a second Ctrl-C is the first, passed on by a wrapper
)

// follow prints a job's progress until it ends. The first interrupt lets replies
// in flight arrive; the second does not.
func (a *app) follow(ctx context.Context, job *runner.Job) (err error) {
	status, meter := newStatusLine(a.stderr), &wording.Meter{}
	defer context.AfterFunc(ctx, job.Stop)() // even while a full pipe holds this loop up
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	interrupted, again := ctx.Done(), make(chan os.Signal, 1)
	defer signal.Stop(again)
	var stopped time.Time
	notices := noticeLog{}
	for done := false; !done; {
		select {
		case <-job.Done():
			done = true
		case <-interrupted:
			interrupted, err = nil, errInterrupted
			// Only a person presses Ctrl-C twice. Other signals are often sent to a process and to its group.
			signal.Notify(again, os.Interrupt)
			stopped = time.Now()
			status.say("Stopping: storing the replies in flight. Ctrl-C again gives them up.")
		case <-again:
			if time.Since(stopped) > debounce {
				job.Abort()
			}
		case <-ticker.C:
		}
		progress := job.Progress()
		notices.say(status, progress.Notices)
		meter.Note(progress.Run, time.Now())
		if line := progressLine(progress, meter); done {
			status.say(line)
		} else {
			status.show(line)
		}
	}
	if err != nil {
		a.sayf("%s", stopMessage(job))
	}
	return err
}

func resumeCall(job *runner.Job) string {
	if job.Options().Command != nil {
		return fmt.Sprintf("`examen resume %s -- COMMAND`", job.ID)
	}
	return fmt.Sprintf("`examen resume %s`", job.ID)
}

// stopMessage says what an interrupted job kept.
func stopMessage(job *runner.Job) string {
	_, err := job.Wait()
	lost := job.Progress().Abandoned
	goOn := resumeCall(job) + " asks the rest"
	if job.OnlyJudges() {
		goOn = "the same command reads the rest"
	}
	switch {
	case err != nil && !errors.Is(err, runner.ErrStopped):
		return fmt.Sprintf("examen: run %s stopped: %s", job.ID, err)
	case lost > 0:
		return fmt.Sprintf("Stopped, and gave up %s in flight. Every other answer is stored, and %s.",
			wording.Counted(lost, "request"), goOn)
	}
	return "Stopped. Every answer is stored, and " + goOn + "."
}

// noticeLog has when each cause was last told of.
type noticeLog map[string]time.Time

func (l noticeLog) say(status *statusLine, notices []live.Notice) {
	for _, notice := range notices {
		if notice.At.Sub(l[notice.Cause]) > noticeEvery {
			l[notice.Cause] = notice.At
			status.say(notice.String())
		}
	}
}

func progressLine(p runner.Progress, meter *wording.Meter) string {
	parts := []string{"run " + p.Run.ID, wording.Trials(p.Run)}
	if p.Run.Status.Live() {
		parts = append(parts, meter.Rate(), meter.ETA(p.Run, p.InFlight))
	}
	if judging := p.Judging; judging.Offered > 0 {
		judged := fmt.Sprintf("%d of %d judged", judging.Judged, judging.Offered)
		parts = append(parts, judged, wording.Count(judging.Failed, "unjudged", "unjudged"))
	}
	parts = append(parts, wording.Cost(p.Run), wording.Count(p.Retries, "retry", "retries"))
	return wording.Join(append(parts, wording.Errors(p.Run), wording.Flags(p.Run.Counts))...)
}
