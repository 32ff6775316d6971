package transcript

import (
	"testing"

	"examen/data/record"
)

func TestALineSaysWhyItEnded(t *testing.T) {
	const said = `{"role": "assistant", "content": "B"`
	for _, c := range []struct {
		line, messages string
		want           record.Ending
	}{
		{`"finish_reason": "length",`, said, record.TokenCap},
		{`"finish_reason": "stop", "stop_reason": 128009,`, said, record.Finished},
		{`"finish_reason": null, "response_metadata": "x", "incomplete_details": null,`, said, record.Finished},
		{`"stop_reason": "refusal",`, said, record.Refused},
		{`"finishReason": "SAFETY",`, said, record.Refused},
		{`"finish_reason": "content_filter: PROHIBITED_CONTENT",`, said, record.Refused},
		{`"finish_reason": "MALFORMED_FUNCTION_CALL",`, said, record.MalformedCall},
		{`"done_reason": "length",`, said, record.TokenCap},
		{`"incomplete_details": {"reason": "max_output_tokens"},`, said, record.TokenCap},
		{``, said + `, "stop_reason": "max_tokens"`, record.TokenCap},
		{``, said + `, "response_metadata": {"finish_reason": "length"}`, record.TokenCap},
		{``, said + `, "finish_reason": "length"}, {"role": "user", "content": "Go on"}, ` + said, record.Finished},
		{``, said + `, "refusal": null`, record.Finished},
		{``, said + `, "refusal": false`, record.Finished},
		{``, said + `, "refusal": true`, record.Refused},
		{`"finish_reason": "stop",`, `{"role": "assistant", "content": null, "refusal": "B"`, record.Refused},
		{``, `{"role": "assistant", "content": [{"type": "refusal", "refusal": "B"}]`, record.Refused},
		{``, `{"role": "assistant", "content": [{"type": "text", "text": "B", "refusal": true}]`, record.Refused},
		{``, `{"role": "assistant", "content": "B[THINK]Or"`, record.TokenCap},
		{`"finish_reason": "stop",`, `{"role": "assistant", "content": "B[THINK]Or"`, record.Finished},
	} {
		line := `{` + c.line + ` "messages": [` + c.messages + `}]}`
		got := read(t, line)[0]
		again := read(t, export(t, got))[0]
		if got.Ending != c.want || again.Ending != c.want || got.Reply() != "B" {
			t.Errorf("%s: %v, then %v, with the reply %q; want %v", line, got.Ending, again.Ending, got.Reply(), c.want)
		}
	}
}
