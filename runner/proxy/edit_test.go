package proxy

import (
	"testing"

	"examen/runner/provider"
)

func TestAnEditChangesNoOtherByte(t *testing.T) {
	const user = `{"role": "user", "content": "é\u00e9"}`
	for _, c := range []struct {
		protocol   provider.Protocol
		body, want string
	}{
		{provider.Chat, `{"messages": [ ` + user + `]}`, `{"messages": [ {"role":"system","content":"A \"b\""},` + user + `]}`},
		{
			provider.Chat, `{"messages": [{"role": "developer", "content": "Own"}], "seed": 1.10}`,
			`{"messages": [{"role": "developer", "content": "A \"b\"\n\nOwn"}], "seed": 1.10}`,
		},
		{provider.Messages, ` {"messages": []}`, ` {"system":"A \"b\"","messages": []}`},
		{provider.Messages, ` {"system": null}`, ` {"system": "A \"b\""}`},
		{provider.Messages, `{"system": [ {"text": "Own"}]}`, `{"system": [{"type":"text","text":"A \"b\""}, {"text": "Own"}]}`},
		{provider.Responses, `{"input": "Hi", "instructions": ""}`, `{"input": "Hi", "instructions": "A \"b\""}`},
	} {
		if got := string(withSystem(c.protocol, []byte(c.body), `A "b"`)); got != c.want {
			t.Errorf("%s became\n%s, want\n%s", c.body, got, c.want)
		}
	}
}
