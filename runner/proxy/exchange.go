package proxy

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"examen/data/logs/chat"
	"examen/data/record"
	"examen/runner/dispatch/spend"
	"examen/runner/provider"
)

// Exchange is one request to a model.
type Exchange struct {
	Route *provider.Route
	Began time.Time

	session  *Session
	protocol provider.Protocol
	body     []byte
	encoding string
}

func (x *Exchange) tooLarge() bool { return len(x.body) == maxRequestMB<<20 }

func (x *Exchange) plainBody() ([]byte, error) {
	body := x.body
	if x.encoding != "" {
		plain, err := decompress(x.encoding, bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		defer plain.Close()
		if body, err = io.ReadAll(io.LimitReader(plain, maxRequestMB<<20)); err != nil {
			return nil, err
		}
	}
	if len(body) == maxRequestMB<<20 {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", maxRequestMB)
	}
	return body, nil
}

// Request decodes the request. That takes time, and need not be done before Begin returns. Its texts may hold keys.
func (x *Exchange) Request() (request *chat.Request, err error) {
	body, err := x.plainBody()
	if err == nil {
		request, err = chat.DecodeRequest(body)
	}
	if err != nil {
		return nil, fmt.Errorf("the request could not be read: %.120s", x.session.Blank(err.Error()))
	}
	request.Model = cmp.Or(x.session.Blank(request.Model), record.NoModel)
	return request, nil
}

// Blanked copies steps without any key.
func (x *Exchange) Blanked(steps []record.Step) []record.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].Text = x.session.Blank(steps[i].Text)
	}
	return steps
}

// fault makes a cause fit to be stored, in one line. Keys go first, or a cut could leave part of one.
func (x *Exchange) fault(f *provider.Fault) *provider.Fault {
	f.Cause = fmt.Sprintf("%.400s", strings.Join(strings.Fields(x.session.Blank(f.Cause)), " "))
	return f
}

// usualCap stands in for the token cap of a request that sets none.
const usualCap = 4096

// ToPrice is a request as the cost model takes it.
func ToPrice(request *chat.Request) *provider.Request {
	return &provider.Request{Steps: request.Steps, MaxTokens: cmp.Or(request.MaxTokens, usualCap)}
}

// Bill is the charge for a request, with a fault or without.
func Bill(pricing *spend.Pricing, request *chat.Request, response *provider.Response, f *provider.Fault) spend.Charge {
	if f != nil {
		return pricing.BillFault(ToPrice(request), f)
	}
	if response.Usage == (record.Usage{}) && !pricing.Free() {
		response.Notes = []string{"some replies came with no token usage, so their cost is unknown. " +
			"A streamed Chat Completions request gets it with stream_options.include_usage"}
	}
	return pricing.Bill(ToPrice(request), response)
}
