package provider

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
)

func TestDecodeNeedsOnlyTheBytes(t *testing.T) {
	calls := []providertest.Call{{Tool: "t", Arguments: `{"a":1}`}}
	mock := providertest.New(always(mockTurn{Thinking: "a b", Text: "c é", Calls: calls}))
	for protocol, id := range map[Protocol]string{Chat: "chatcmpl-1", Responses: "resp_1", Messages: "msg_1"} {
		for _, stream := range []bool{true, false} {
			t.Run(fmt.Sprint(protocol, stream), func(t *testing.T) {
				served := httptest.NewRecorder()
				request := strings.NewReader(fmt.Sprintf(`{"model":"claude-opus-5","stream":%t}`, stream))
				mock.ServeHTTP(served, httptest.NewRequest(http.MethodPost, "/v1"+string(protocol), request))
				body, heard := served.Body.String(), ""
				equal(t, "streamed", strings.Contains(body, "data:"), stream)
				response, err := Decode(protocol, iotest.OneByteReader(strings.NewReader(body)), func(d Delta) { heard += d.Text })
				equal(t, "error", err, nil)
				equal(t, "id", response.ID, id)
				equal(t, "model", response.Version, "claude-opus-5")
				equal(t, "steps", outline(response.Steps), outline([]record.Step{
					{Kind: record.Thinking, Text: "a b"}, {Kind: record.Reply, Text: "c é"}, {Kind: record.ToolCall, Tool: "t", Text: `{"a":1}`},
				}))
				equal(t, "visibility", response.Steps[0].Visibility, record.Summarised)
				equal(t, "call id", response.Steps[2].CallID, "call_1_0")
				equal(t, "heard", heard, `a bc é{"a":1}`)
				if !stream {
					return
				}
				response, err = Decode(protocol, strings.NewReader(strings.Split(body, "call_1_0")[0]), nil)
				equal(t, "broken off", err, io.ErrUnexpectedEOF)
				equal(t, "what arrived", response.ID+" "+outline(response.Steps), id+" thinking:a b|reply:c é")
			})
		}
	}
}

func TestDecodeReadsCustomToolCalls(t *testing.T) {
	const item = `{"type":"custom_tool_call","call_id":"c.1","name":"patch","input":%q}`
	whole := fmt.Sprintf(item, "*** Begin\n")
	for _, c := range []struct {
		protocol Protocol
		body     string
	}{
		{Chat, `{"choices":[{"finish_reason":"tool_calls","message":{"tool_calls":[` +
			`{"id":"c.1","type":"custom","custom":{"name":"patch","input":"*** Begin\n"}}]}}]}`},
		{Responses, "{\n\n\"status\": \"completed\",\n\"output\": [" + whole + "]}"},
		{Responses, events(`{"type":"response.output_item.added","item":`+fmt.Sprintf(item, "")+`}`,
			`{"type":"response.custom_tool_call_input.delta","delta":"*** Begin\n"}`,
			`{"type":"response.output_item.done","item":`+whole+`}`, `{"type":"response.completed"}`).Body},
	} {
		response, err := Decode(c.protocol, strings.NewReader(c.body), nil)
		equal(t, "error", err, nil)
		equal(t, "steps", len(response.Steps), 1)
		call := response.Steps[0]
		equal(t, "call", fmt.Sprint(record.IsCall(call), " ", call.CallID, " ", call.Tool, " ", call.Text), "true c.1 patch *** Begin\n")
	}
}

func TestDecodeInventsNoCallID(t *testing.T) {
	response, err := Decode(Chat, strings.NewReader(chatEvents(`{"tool_calls":[{"function":{"name":"t","arguments":"{}"}}]}`).Body), nil)
	equal(t, "error", err, nil)
	equal(t, "id", response.Steps[0].CallID, "")
}

func TestDecodeGivesTheServersError(t *testing.T) {
	for protocol := range protocols {
		_, err := Decode(protocol, strings.NewReader(invalid("the prompt is too long").Body), nil)
		fault, _ := errors.AsType[*Fault](err)
		equal(t, string(protocol), fmt.Sprint(fault.Cause, " ", fault.ContextFull), "the prompt is too long true")
	}
}

func TestDecodeRefusesAnUnknownProtocol(t *testing.T) {
	_, err := Decode("/embeddings", strings.NewReader("{}"), nil)
	contains(t, err, "no API is known at /embeddings")
}
