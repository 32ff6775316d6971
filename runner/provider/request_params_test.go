package provider

import (
	"errors"
	"strings"
	"testing"

	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
)

func TestParamsAreSentLiveAndInBatches(t *testing.T) {
	r := thinking()
	r.Params = []byte("{\"top_p\": 0.9,\n \"metadata\": {\"note\": \"\\u0000system\"}}")
	check := func(sent *mockRequest) mockTurn {
		equal(t, "params", sent.Get("[top_p,metadata.note]").Raw, `[0.9,"\u0000system"]`)
		equal(t, "prompt", outline(sent.Steps), outline(r.Steps))
		return mockTurn{Text: "1"}
	}
	const shown = `, top_p 0.9, metadata {"note":"\u0000system"}`
	eachProtocol(t, func(t *testing.T, model string) { contains(t, ask(t, scripted(t, model, check), r).Sent, shown) })
	eachBatchAPI(t, func(t *testing.T, model string) {
		server := providertest.Start(t, check)
		batcher := openBatcher(t, model, server.Env())
		_, err := submit(t, batcher, "t", r, 1)
		equal(t, "submit", err, nil)
		equal(t, "requests", server.Requests(), 1)
		sent, _ := batcher.Describe(r)
		contains(t, sent, shown)
	})
}

func TestParamsMergeWithWhatExamenSends(t *testing.T) {
	for _, c := range []struct{ model, params, path, want string }{
		{viaChat, `{"chat_template_kwargs":{"style":"terse"}}`, "chat_template_kwargs", `{"enable_thinking":true,"style":"terse"}`},
		{viaResponses, `{"reasoning":{"effort":"minimal"}}`, "reasoning", `{"effort":"minimal","summary":"auto"}`},
		{"openrouter/a/b", `{"provider":{"order":["x"],"allow_fallbacks":false}}`, "provider", `{"order":["x"],"allow_fallbacks":false}`},
		{"openrouter/a/b@deepinfra/fp8", `{"provider":{"zdr":true}}`, "[model,provider]", `["a/b",{"order":["deepinfra/fp8"],"allow_fallbacks":false,"zdr":true}]`},
		{"openrouter/a/b@preset/mine", ``, "[model,provider]", `["a/b@preset/mine"]`},
	} {
		mock, r := scripted(t, c.model, providertest.Say("1")), thinking()
		r.Params = []byte(c.params)
		ask(t, mock, r)
		equal(t, c.model, mock.last().Get(c.path).Raw, c.want)
	}
}

func TestParamsThatAreRefused(t *testing.T) {
	for _, fine := range []string{``, `null`, `{}`, `{"seed":1,"stop":["\n"],"service_tier":"flex"}`} {
		equal(t, fine, CheckParams([]byte(fine)), nil)
	}
	for params, want := range map[string]string{
		`[1]`: "must be a mapping", `{"a":`: "must be a mapping", `{"a":1,"a":2}`: "each field once",
		`{"model":"x"}`: "cannot set model", `{"Messages":[]}`: "cannot set Messages", `{"\u006e":2}`: "set repeats",
		`{"stream":false}`: "cannot set stream", `{"tools":[]}`: "cannot set tools", `{"n_predict":9}`: "set max_tokens",
		`{"service_tier":"priority"}`: "budget", `{"a":"` + strings.Repeat("x", 70_000) + `"}`: "64 KB",
	} {
		err := CheckParams([]byte(params))
		equal(t, "an input error", errors.Is(err, record.ErrInput), true)
		contains(t, err, want)

		mock, r := scripted(t, viaChat, providertest.Say("1")), question()
		r.Params = []byte(params)
		equal(t, "kind", faultOf(t, mock, r).Kind, Rejected)
		equal(t, "requests", len(mock.requests()), 0)
	}
}
