package provider

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"sync"
	"sync/atomic"
	"time"

	"examen/data/record"
)

type client struct {
	*endpoint
	traitCache
	fullName string
	name     string // without the prefix
	idle     idlePolicy
	systems  systemPrompts
}

// Open makes a client for a model that is served over HTTP. It sends nothing.
func Open(model string, env Env) (Client, error) {
	c, err := newClient(model, env)
	if err != nil {
		return nil, err
	}
	return c, nil
}

func newClient(model string, env Env) (*client, error) {
	if record.Simulated(model) {
		return nil, record.InputErrorf("%s has no server to ask", record.ModelLabel(model))
	}
	v, name, err := env.resolve(model)
	if err != nil {
		return nil, err
	}
	c := &client{fullName: model, name: name}
	c.guess = v.guessTraits(name)
	c.endpoint, err = env.endpoint(v)
	if err != nil {
		return nil, err
	}
	c.idle.fixed, err = env.idleTimeout()
	return c, err
}

// prepare fits a request to a model. Its error is a Rejected fault.
func (c *client) prepare(t traits, r *Request) (*settings, *conversation, error) {
	conv := c.newConversation(t, r)
	s := c.fit(t, optionsOf(r), conv)
	s.oneOff = r.OneOff
	params, err := readParams(s.asked.params)
	if err != nil {
		return s, conv, &Fault{Kind: Rejected, Cause: err.Error()}
	}
	s.params = params
	return s, conv, nil
}

// Stream sends again at once when the server refuses a setting, but only if that
// refusal was free and came before any delta. So a call is billed at most once.
func (c *client) Stream(ctx context.Context, r *Request, onDelta func(Delta)) (*Response, error) {
	key := traitKeyOf(r)
	cached := c.recall(key)
	for t := cached; ; {
		s, conv, err := c.prepare(t, r)
		if err != nil {
			return nil, err
		}
		reply := c.newTurn(s, onDelta)
		err = c.exchange(ctx, s, conv, reply, r.OnAccepted)

		revised := t
		if f, ok := errors.AsType[*failure](err); ok && !reply.begun {
			revised = c.revise(s, f, r.Bytes())
		}
		if revised != t && !reply.billed() && ctx.Err() == nil {
			t = revised
			continue
		}
		response, fault := c.conclude(reply, err)
		switch {
		case fault != nil && ctx.Err() != nil:
			cause := "the request was abandoned: " + ctx.Err().Error()
			fault = &Fault{Kind: Abandoned, Cause: cause, Accepted: fault.Accepted, wrapped: ctx.Err()}
			return nil, reply.withBill(fault)
		case revised != t:
			fault.Kind = Passing
		case fault == nil && thoughtUnasked(s, response):
			revised.needsRoom = true
			const cause = "thinking used up the token cap, so it now gets room of its own"
			fault = reply.withBill(&Fault{Kind: Passing, Cause: cause})
		}
		// A change is kept only once a request has been accepted, so that one odd
		// error cannot change the settings of a whole run.
		if reply.begun || reply.billed() {
			c.remember(key, cached, revised)
		}
		if fault != nil {
			return nil, fault
		}
		nameCalls(response.Steps, len(r.Steps))
		describe(response, s)
		return response, nil
	}
}

// nameCalls gives an id to each call that came with none. position is the turn's in its conversation.
func nameCalls(steps []record.Step, position int) {
	for i, step := range steps {
		if record.IsCall(step) && step.CallID == "" {
			steps[i].CallID = fmt.Sprintf("call_%d_%d", position, i)
		}
	}
}

// describe says what was sent, and what the reply shows that the server ignored.
func describe(response *Response, s *settings) {
	if s.topLogprobs > 0 && len(response.Tokens) == 0 && response.Ending == record.Finished {
		s.note("logprobs were asked for, but the server gave none")
	}
	if response.Usage == (record.Usage{}) && response.Ending != record.Refused {
		s.note("the server reported no token usage, so the spend is undercounted")
	}
	noSwitch := s.allowance == 0 && s.thinking == unsaid && !s.known
	if noSwitch && has(response.Steps, record.Thinking) {
		s.note("the model thought although thinking is off: no switch for it is known at this server")
	}
	response.Sent, response.Notes = s.String(), s.notes
}

// conclude makes a response or a fault of a turn and the error that ended it.
func (c *client) conclude(reply *turn, err error) (*Response, *Fault) {
	if reply.unlessEnding(err) == nil {
		return reply.response(), nil
	}
	f, reported := errors.AsType[*failure](err)
	fault := c.explain(err)
	fault.Accepted = reply.sent && (!reported || f.gatewayTimeout())
	return nil, reply.withBill(fault)
}

func (c *client) exchange(ctx context.Context, s *settings, conv *conversation, reply *turn, onAccepted func()) error {
	floor := shortestIdle
	if s.allowance > 0 || s.asked.tools {
		floor = thinkingIdle
	}
	limits := c.idle.limits(floor)
	if c.vendor.selfHosted && c.idle.fixed == 0 { // quick replies to a short prompt say nothing of a long one
		limits.before = max(limits.before, time.Duration(len(conv.system.quoted))*slowestRead)
	}
	watch := startWatchdog(ctx, limits)
	defer watch.stop()

	response, sent, err := c.post(watch.ctx, s, conv)
	reply.sent = sent
	if err == nil {
		defer response.Body.Close()
		watch.body = response.Body
		err = reply.read(s.protocol, watch, func() error {
			if !watch.begun {
				c.answered.Store(true)
				if onAccepted != nil {
					onAccepted()
				}
			}
			watch.progress()
			return watch.checkDuration()
		})
	}
	_, reported := errors.AsType[*failure](err)
	switch {
	case err == nil:
		c.idle.replied(watch.seen)
		watch.drain()
	case !reported && watch.ctx.Err() != nil && ctx.Err() == nil:
		c.idle.stalled(watch.limit())
		return watch.stall()
	}
	return err
}

var bodies = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// post sends the body as one slice. A reader over its parts would save copying
// the system prompt, but net/http would then write the headers apart, and that
// system call costs far more than the copy. sent means that the server may have
// the whole request, even if there is an error.
func (c *client) post(ctx context.Context, s *settings, conv *conversation) (_ *http.Response, sent bool, _ error) {
	body := bodies.Get().(*bytes.Buffer)
	body.Reset()
	if err := c.encode(body, s, conv); err != nil {
		return nil, false, err
	}
	var writes struct{ begun, ended, failed atomic.Int32 }
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { writes.begun.Add(1) },
		WroteRequest: func(info httptrace.WroteRequestInfo) {
			if info.Err != nil {
				writes.failed.Add(1)
			}
			writes.ended.Add(1)
		},
	})
	request := c.newRequest(ctx, http.MethodPost, string(s.protocol), bytes.NewReader(body.Bytes()))
	if header := protocols[s.protocol].header; header != nil {
		request.Header = withHeader(request.Header, header(s))
	}
	response, err := c.do(request)
	// A server may answer early, while the transport still reads the body.
	if err == nil && writes.begun.Load() == writes.ended.Load() {
		bodies.Put(body)
	}
	return response, err == nil || writes.begun.Load() > writes.failed.Load(), err
}
