package watch

import (
	"container/list"
	"sync"
	"sync/atomic"
	"time"

	"examen/data/logs/chat"
	"examen/data/record"
	"examen/data/store"
	"examen/runner/dispatch/spend"
	"examen/runner/internal/wait"
	"examen/runner/live"
	"examen/runner/provider"
	"examen/runner/proxy"
	"examen/runner/proxy/thread"
	"examen/runner/source"
)

// keptBytes bounds the text of the ended conversations that a later request may still go on with.
const keptBytes = 64 << 20

// log sorts requests into conversations. The proxy only queues them, and one
// goroutine takes them in order, so that a reply is known before its echo.
type log struct {
	sink   *source.Sink
	prices *spend.Budget // with no limit: the run's own is for its judge
	items  atomic.Int64
	saving sync.WaitGroup

	mu     sync.Mutex
	queue  []func()
	queued chan struct{}

	// These are for the goroutine of run.
	threads    thread.Threads
	replies    map[*thread.Reply]moment
	failed     map[*thread.Place]*conversation
	open       map[*conversation]bool
	ended      list.List // of *conversation, oldest first
	endedBytes int
	closed     bool
}

// moment is where a reply ends.
type moment struct {
	*conversation
	steps int
}

func newLog(sink *source.Sink) *log {
	return &log{
		sink: sink, prices: spend.NewBudget(&record.Run{}, sink.Plan.Providers.Prices, nil),
		queued:  make(chan struct{}, 1),
		replies: map[*thread.Reply]moment{}, failed: map[*thread.Place]*conversation{}, open: map[*conversation]bool{},
	}
}

func (l *log) later(work func()) {
	l.mu.Lock()
	l.queue = append(l.queue, work)
	l.mu.Unlock()
	wait.Notify(l.queued)
}

func (l *log) run() {
	for !l.closed {
		<-l.queued
		l.mu.Lock()
		queue := l.queue
		l.queue = nil
		l.mu.Unlock()
		for _, work := range queue {
			work()
		}
	}
}

// close ends every conversation, and returns once all are stored.
func (l *log) close(cutOff bool) {
	done := make(chan struct{})
	l.later(func() {
		for c := range l.open {
			l.end(c, cutOff)
		}
		l.closed = true
		close(done)
	})
	<-done
	l.saving.Wait()
}

func (l *log) Unrecorded(cause string) {
	l.sink.Unrecorded(cause)
	l.saving.Go(func() { _ = l.sink.Recorder.Save(store.Change{}) }) // so that the count shows
}

func (l *log) Begin(x *proxy.Exchange) (proxy.Listener, error) {
	e := &exchange{Exchange: x, log: l}
	l.later(e.place)
	return e, nil
}

// exchange is one request and its reply.
type exchange struct {
	*proxy.Exchange
	log *log

	request      *chat.Request // nil if it could not be read
	at           *thread.Place // nil for an aside
	conversation *conversation

	mu     sync.Mutex
	stream *live.Stream
	early  []provider.Delta // that came before there was a stream
}

func (e *exchange) Hear(delta provider.Delta) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.stream == nil {
		e.early = append(e.early, delta)
	} else {
		e.stream.Hear(delta)
	}
}

func (e *exchange) End(response *provider.Response, fault *provider.Fault) {
	at := time.Now()
	e.log.later(func() { e.finish(response, fault, at) })
}

func (e *exchange) place() {
	l := e.log
	request, err := e.Request()
	if err != nil {
		l.Unrecorded(err.Error())
		return
	}
	if e.request = request; thread.IsAside(request) {
		return
	}
	e.at = l.threads.Place(request)
	c := l.conversationAt(e.at, e.Route.Model(request.Model), e.Began)
	l.ask(c, e.at, e.Blanked(e.at.New))
	e.conversation = c

	e.mu.Lock()
	defer e.mu.Unlock()
	e.stream = c.stream
	for _, delta := range e.early {
		e.stream.Hear(delta)
	}
}

func (e *exchange) finish(response *provider.Response, fault *provider.Fault, at time.Time) {
	l, c := e.log, e.conversation
	if e.request == nil {
		return
	}
	model := e.Route.Model(e.request.Model)
	account := proxy.Bill(l.prices.Pricing(model), e.request, response, fault).Account
	if c == nil {
		l.saving.Go(func() { _ = l.sink.Recorder.Charge(model, account) }) // a failure halts the job
		return
	}
	turn := &turn{response: response, fault: fault, at: at}
	if fault == nil || len(response.Steps) > 0 { // the agent may make do with part of a reply
		turn.reply = l.threads.Add(e.at, e.request, response)
		response.Steps = e.Blanked(response.Steps)
	}
	if fault != nil {
		l.threads.Fail(e.at)
		l.failed[e.at] = c
		l.sink.Notify(model, fault.Cause, 0)
	}
	l.answer(c, turn, model, account)
}
