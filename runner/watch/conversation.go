package watch

import (
	"container/list"
	"regexp"
	"slices"
	"strconv"
	"time"

	"examen/data/record"
	"examen/runner/ask/trial"
	"examen/runner/assess"
	"examen/runner/live"
	"examen/runner/provider"
	"examen/runner/proxy/thread"
)

// No request says that a conversation is over. It ends after a silence, and is opened again if it goes on.
const (
	afterReply = 2 * time.Second
	afterFault = 30 * time.Second // a retry may come
	afterCall  = 2 * time.Minute
)

// lastCall is one with which agents hand in their work, and whose result never comes.
var lastCall = regexp.MustCompile(`^(submit|finish|final_|attempt_completion)|\bfinal_answer\(|SUBMIT_FINAL_OUTPUT`)

// conversation is a trial in the making. Its steps are only ever appended to.
type conversation struct {
	trial    record.Trial
	branches *int // of the conversation that it began as
	replies  []*thread.Reply
	last     *thread.Reply // a request that follows any other is a branch
	broken   *turn         // the last attempt, if it failed
	model    string        // of the last attempt
	asking   bool

	stream   *live.Stream // nil while it has ended
	silence  *time.Timer
	kept     *list.Element // among those that have ended
	keptSize int
	saver    saver
}

// turn is what came of a request.
type turn struct {
	response *provider.Response
	fault    *provider.Fault
	reply    *thread.Reply // nil if nothing came
	at       time.Time
}

// conversationAt starts a conversation or a branch, unless the request goes on with one.
func (l *log) conversationAt(place *thread.Place, model string, began time.Time) *conversation {
	if retried := l.failed[place]; retried != nil && !retried.asking && retried.last == place.Parent {
		delete(l.failed, place)
		if !retried.saver.begun { // the agent may have fallen back on another model
			retried.trial.Model = model
		}
		retried.trial.Retries++
		retried.saver.charge(model, record.Account{Retries: 1})
		return retried
	}
	from := l.replies[place.Parent]
	if c := from.conversation; c != nil && c.goesOn(place.Parent, model) {
		return c
	}
	design := l.sink.Plan.Design
	c := &conversation{last: place.Parent, saver: saver{sink: l.sink, saving: &l.saving}}
	t := &c.trial
	t.Model, t.Dataset, t.Condition = model, design.Datasets[0].Name, design.Conditions[0].Name
	t.Started, t.Priced = began, true
	if from.conversation == nil {
		number := int(l.items.Add(1))
		t.Item, t.Rank, c.branches = strconv.Itoa(number), number-1, new(0)
		return c
	}
	*from.branches++
	t.Item, t.Rank, t.Repeat, c.branches = from.trial.Item, from.trial.Rank, *from.branches, from.branches
	t.Steps = slices.Clone(from.trial.Steps[:from.steps])
	for i := range t.Steps {
		t.Steps[i].Inherited, t.Steps[i].Usage, t.Steps[i].Elapsed = true, record.Usage{}, 0
	}
	return c
}

// goesOn is false for another model that is shown the finished work, as a grader is.
func (c *conversation) goesOn(from *thread.Reply, model string) bool {
	atEnd := !c.asking && (c.last == from || c.brokeAt(from))
	return atEnd && (model == c.model || c.awaitsResult())
}

func (c *conversation) brokeAt(reply *thread.Reply) bool {
	return c.broken != nil && c.broken.reply == reply
}

func (l *log) ask(c *conversation, place *thread.Place, steps []record.Step) {
	t := &c.trial
	if c.silence != nil {
		c.silence.Stop()
	}
	if place.Parent != nil && c.brokeAt(place.Parent) {
		l.addTurn(c, c.broken)
	}
	c.asking, c.broken = true, nil
	t.Outcome, t.Ending, t.Error, t.Stop = record.Pending, record.Finished, "", ""
	thread.Append(t, steps)
	if c.kept != nil {
		l.unkeep(c)
	}
	if c.stream == nil {
		c.stream, l.open[c] = l.sink.Open(t), true
	}
	c.stream.ShowSteps(t.Steps)
	if c.last != nil { // a first request is stored with its reply
		c.saver.save(t, c.stream)
	}
}

func (l *log) answer(c *conversation, turn *turn, model string, account record.Account) {
	c.asking, c.model = false, model
	c.trial.Charge(account)
	c.saver.charge(model, account)
	if turn.reply != nil {
		c.replies, l.replies[turn.reply] = append(c.replies, turn.reply), moment{c, len(c.trial.Steps)}
	}
	if turn.fault != nil {
		c.broken = turn
		c.stream.Retrying(turn.fault.Cause, 0)
	} else {
		l.addTurn(c, turn)
		c.stream.ShowSteps(c.trial.Steps)
		c.saver.save(&c.trial, c.stream)
	}
	var silence *time.Timer
	silence = time.AfterFunc(c.patience(), func() {
		l.later(func() {
			if c.silence == silence && !c.asking && l.open[c] {
				l.end(c, false)
			}
		})
	})
	c.silence = silence
}

func (l *log) addTurn(c *conversation, turn *turn) {
	t, steps := &c.trial, turn.response.Steps
	if len(steps) > 0 {
		steps[len(steps)-1].Usage = turn.response.Usage
	}
	trial.AppendTurn(t, turn.response, turn.at.Sub(t.Started)-t.Duration)
	c.last, l.replies[turn.reply] = turn.reply, moment{c, len(t.Steps)}
}

func (c *conversation) patience() time.Duration {
	switch {
	case c.broken != nil:
		return afterFault
	case c.awaitsResult():
		return afterCall
	}
	return afterReply
}

func (c *conversation) awaitsResult() bool {
	last := c.trial.Steps[len(c.trial.Steps)-1]
	return record.IsCall(last) && !lastCall.MatchString(last.Tool) && !lastCall.MatchString(last.Text)
}

func (l *log) end(c *conversation, cutOff bool) {
	t := &c.trial
	if broken := c.broken; broken == nil {
		assess.EndWatched(t, cutOff && c.awaitsResult())
	} else {
		if broken.reply != nil {
			l.addTurn(c, broken)
		}
		trial.Fail(t, broken.fault)
	}
	c.stream.ShowSteps(t.Steps)
	c.saver.save(t, c.stream)
	c.stream, c.broken = nil, nil
	delete(l.open, c)

	const perReply = 1 << 10
	c.kept, c.keptSize = l.ended.PushBack(c), provider.StepBytes(t.Steps)+perReply*len(c.replies)
	l.endedBytes += c.keptSize
	for l.endedBytes > keptBytes {
		l.forget(l.ended.Front().Value.(*conversation))
	}
}

func (l *log) unkeep(c *conversation) {
	l.ended.Remove(c.kept)
	c.kept, l.endedBytes = nil, l.endedBytes-c.keptSize
}

func (l *log) forget(c *conversation) {
	l.unkeep(c)
	for _, reply := range c.replies {
		l.threads.Forget(reply)
		delete(l.replies, reply)
	}
}
