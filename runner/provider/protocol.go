package provider

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"examen/data/record"
)

// Protocol is an API for asking a model. Its value is its path under a server's address.
type Protocol string

const (
	Chat      Protocol = "/chat/completions"
	Responses Protocol = "/responses" // OpenAI's
	Messages  Protocol = "/messages"  // Anthropic's
)

var protocols = map[Protocol]struct {
	fit        func(*settings, *conversation) // adds what this API calls or requires of the settings
	body       func(*settings, *conversation) any
	header     func(*settings) http.Header // optional: what to add to the vendor's
	newDecoder func(*turn) decoder
}{
	Chat:      {fitChat, newChatRequest, chatHeader, newChatDecoder},
	Responses: {fitResponses, newResponsesRequest, nil, newResponsesDecoder},
	Messages:  {fitMessages, newMessagesRequest, messagesHeader, newMessagesDecoder},
}

// decoder reads one reply into a turn.
type decoder interface {
	// event takes the data of one event, and says whether it was the end marker.
	event(data []byte) (end bool, err error)
	// whole takes a reply that was not streamed.
	whole(body []byte) error
	// complete reports whether a stream that stopped with no end marker had given
	// its whole reply. broken means that the connection did not close in good order.
	complete(broken bool) bool
}

// Decode reads a reply, streamed or whole, as a Client does. It needs no content type,
// since servers mislabel it. It stops at the reply's end marker, which may come before
// the end of body. hear may be nil.
//
// The Response is never nil: beside an error, it holds the steps that had arrived. The
// error is body's own, io.ErrUnexpectedEOF or a *Fault. No key is known here, so none is blanked.
func Decode(protocol Protocol, body io.Reader, hear func(Delta)) (*Response, error) {
	if _, known := protocols[protocol]; !known {
		return &Response{}, &Fault{Kind: Rejected, Cause: "no API is known at " + string(protocol)}
	}
	reply := &turn{onDelta: hear, anyTool: true}
	err := reply.unlessEnding(reply.read(protocol, body, func() error { return nil }))
	if f, ok := errors.AsType[*failure](err); ok {
		err = f.asSeen()
	}
	if claudeTraits(reply.version).summarises {
		for _, b := range reply.blocks {
			if b.Kind == record.Thinking && b.kept.Tag == "" {
				b.Visibility = record.Summarised
			}
		}
	}
	return reply.response(), err
}

// DecodeRefusal reads the body of a reply whose status is an error. It blanks no key.
func DecodeRefusal(status int, body []byte) *Fault {
	fault := parseFailure(status, nil, body).asSeen()
	fault.Cause = fmt.Sprintf("HTTP %d: %s", status, fault.Cause)
	return fault
}

// asSeen is a failure of someone else's request, for which examen has no cure to offer.
func (f *failure) asSeen() *Fault {
	return &Fault{Cause: f.message, TooLong: f.tooLong(), ContextFull: f.contextFull()}
}

// PathProtocol finds the API that a request's path names.
func PathProtocol(path string) (_ Protocol, known bool) {
	for protocol := range protocols {
		if strings.HasSuffix(path, string(protocol)) {
			return protocol, true
		}
	}
	return "", false
}

// Transport is how requests reach a provider.
func Transport() *http.Transport { return httpClient().Transport.(*http.Transport).Clone() }
