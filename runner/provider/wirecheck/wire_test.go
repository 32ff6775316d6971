package wirecheck

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/openai/openai-go/v3"
	openaioption "github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"examen/data/record"
	"examen/runner/provider"
	"examen/runner/provider/testdata/providertest"
)

var (
	calls = []providertest.Call{{Tool: "fetch", Arguments: `{"url":"a b"}`}, {Tool: "submit", Arguments: `{}`}}
	usage = record.Usage{Input: 7, CacheRead: 5000, CacheWrite: 30, Output: 40, Reasoning: 9}
	tools = []record.ToolSpec{{Name: "fetch", Description: "Fetches.", Parameters: []byte(`{"type":"object","properties":{}}`)}}
)

// earlierTurns are an example, another model's tool loop, and the user's further turns.
var earlierTurns = []record.Step{
	{Kind: record.Reply, Text: "2"},
	{Kind: record.User, Text: "Look it up."},
	{Kind: record.Thinking, Text: "Hm"},
	{Kind: record.ToolCall, CallID: "fetch:0", Tool: "fetch", Text: "{}"},
	{Kind: record.ToolResult, CallID: "fetch:0", Text: "A page"},
	{Kind: record.User, Text: "Hurry."},
	{Kind: record.Reply, Text: "1"},
	{Kind: record.User, Text: "Are you sure?"},
}

func question(level string) *provider.Request {
	return &provider.Request{
		Steps:       []record.Step{{Kind: record.System, Text: "Be brief."}, {Kind: record.User, Text: "1 or 2?"}},
		Temperature: new(0.0), MaxTokens: 16, Thinking: level, Logprobs: true,
	}
}

// script thinks wherever the vendor itself could show it.
func script(r *providertest.Request) providertest.Turn {
	turn := providertest.Turn{Text: "It is 2", Calls: calls, Usage: usage, Logprobs: map[string]float64{"1": -2}}
	if r.Protocol != providertest.Chat {
		turn.Thinking, turn.Redacted = "Let me see.", r.Turns == 1
	}
	return turn
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func checkRequest(t *testing.T, r *providertest.Request) {
	t.Helper()
	s := shape{required: true, except: []string{"stream"}} // which the SDKs add as they send
	switch r.Protocol {
	case providertest.Messages:
		s.except = append(s.except, "temperature") // the SDK speaks a later version, which dropped it
		s.check(t, r.Body, anthropic.MessageNewParams{})
	case providertest.Chat:
		s.check(t, r.Body, openai.ChatCompletionNewParams{})
	case providertest.Responses:
		s.check(t, r.Body, responses.ResponseNewParams{})
	}
}

func TestRequests(t *testing.T) {
	for _, model := range strings.Fields(`anthropic/claude-haiku-4-5 anthropic/claude-sonnet-4-6 anthropic/claude-haiku-5-5
		anthropic/claude-sonnet-5-5 anthropic/claude-sonnet-5-6 openai/gpt-4o openai/gpt-6-luna openai/gpt-6.2-sol openai/unfamiliar`) {
		for _, level := range []string{"off", "high"} {
			t.Run(model+" "+level, func(t *testing.T) {
				server := providertest.Start(t, func(r *providertest.Request) providertest.Turn {
					checkRequest(t, r)
					return script(r)
				})
				client, r := must(provider.Open(model, provider.NewEnv(server.Env()))), question(level)
				must(client.Stream(t.Context(), r, nil))
				r.Steps = append(r.Steps, earlierTurns...)
				r.Tools, r.Params = tools, []byte(`{"service_tier":"auto"}`)
				for range 3 {
					r.Steps = append(r.Steps, must(client.Stream(t.Context(), r, nil)).Steps...)
					for _, call := range r.Steps[len(r.Steps)-len(calls):] {
						r.Steps = append(r.Steps, record.Step{Kind: record.ToolResult, CallID: call.CallID, Text: "No", IsError: true})
					}
				}
			})
		}
	}
}

// reading is a reply as one client understood it.
type reading struct {
	steps string
	usage record.Usage
}

func (r *reading) add(parts ...string) { r.steps += strings.Join(parts, "") + "|" }

func compare(t *testing.T, server *providertest.Server, model, level string, theirs reading) {
	t.Helper()
	response := must(must(provider.Open(model, provider.NewEnv(server.Env()))).Stream(t.Context(), question(level), nil))
	ours := reading{usage: response.Usage}
	for _, step := range response.Steps {
		if step.Text != "" {
			ours.add(step.CallID, step.Tool, step.Text)
		}
	}
	if ours != theirs || ours.usage != usage {
		t.Errorf("examen read %+v\nthe SDK read %+v", ours, theirs)
	}
}

func anthropicClient(url string) *anthropic.Client {
	return new(anthropic.NewClient(anthropicoption.WithBaseURL(url), anthropicoption.WithAPIKey(providertest.Key)))
}

func openAIClient(url string) *openai.Client {
	return new(openai.NewClient(openaioption.WithBaseURL(url+"/v1"), openaioption.WithAPIKey(providertest.Key)))
}

func TestMessagesStream(t *testing.T) {
	server := providertest.Start(t, script)
	stream := anthropicClient(server.URL).Messages.NewStreaming(t.Context(), anthropic.MessageNewParams{Model: "m", MaxTokens: 16})
	var message anthropic.Message
	for stream.Next() {
		shape{}.check(t, stream.Current().RawJSON(), stream.Current().AsAny())
		must(0, message.Accumulate(stream.Current()))
	}
	u := must(message.Usage, stream.Err())
	theirs := reading{usage: record.Usage{
		Input: u.InputTokens, CacheRead: u.CacheReadInputTokens, CacheWrite: u.CacheCreationInputTokens,
		Output: u.OutputTokens, Reasoning: u.OutputTokensDetails.ThinkingTokens,
	}}
	for _, block := range message.Content {
		theirs.add(block.ID, block.Name, string(block.Input), block.Thinking, block.Text)
	}
	compare(t, server, "anthropic/m", "low", theirs)
}

func TestChatStream(t *testing.T) {
	server := providertest.Start(t, script)
	stream := openAIClient(server.URL).Chat.Completions.NewStreaming(t.Context(), openai.ChatCompletionNewParams{
		Model: "m", TopLogprobs: openai.Int(2), StreamOptions: openai.ChatCompletionStreamOptionsParam{IncludeUsage: openai.Bool(true)},
	})
	var whole openai.ChatCompletionAccumulator
	var u openai.CompletionUsage
	for stream.Next() {
		shape{}.check(t, stream.Current().RawJSON(), stream.Current())
		whole.AddChunk(stream.Current())
		u = stream.Current().Usage
	}
	in := must(u.PromptTokensDetails, stream.Err())
	theirs := reading{usage: record.Usage{
		Input: u.PromptTokens - in.CachedTokens - in.CacheWriteTokens, CacheRead: in.CachedTokens, CacheWrite: in.CacheWriteTokens,
		Output: u.CompletionTokens, Reasoning: u.CompletionTokensDetails.ReasoningTokens,
	}}
	theirs.add(whole.Choices[0].Message.Content)
	for _, call := range whole.Choices[0].Message.ToolCalls {
		theirs.add(call.ID, call.Function.Name, call.Function.Arguments)
	}
	compare(t, server, "openai/m", "off", theirs)
}

func TestResponsesStream(t *testing.T) {
	server := providertest.Start(t, script)
	stream := openAIClient(server.URL).Responses.NewStreaming(t.Context(), responses.ResponseNewParams{Model: "m"})
	var whole responses.Response
	for stream.Next() {
		shape{}.check(t, stream.Current().RawJSON(), stream.Current().AsAny())
		whole = stream.Current().Response
	}
	u, in := must(whole.Usage, stream.Err()), whole.Usage.InputTokensDetails
	theirs := reading{usage: record.Usage{
		Input: u.InputTokens - in.CachedTokens - in.CacheWriteTokens, CacheRead: in.CachedTokens, CacheWrite: in.CacheWriteTokens,
		Output: u.OutputTokens, Reasoning: u.OutputTokensDetails.ReasoningTokens,
	}}
	for _, item := range whole.Output {
		switch item := item.AsAny().(type) {
		case responses.ResponseReasoningItem:
			theirs.add(item.Summary[0].Text)
		case responses.ResponseOutputMessage:
			theirs.add(item.Content[0].Text)
		case responses.ResponseFunctionToolCall:
			theirs.add(item.CallID, item.Name, item.Arguments)
		}
	}
	compare(t, server, "openai/gpt-6-luna", "low", theirs)
}

// TestBatches submits with examen, and has the SDKs read the same batches back.
func TestBatches(t *testing.T) {
	mock := providertest.New(func(r *providertest.Request) providertest.Turn {
		checkRequest(t, r)
		return map[string]providertest.Turn{"t-0": script(r), "t-1": {Expired: true}, "t-2": providertest.Error(400, "invalid_request_error", "No")}[r.CustomID]
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := string(must(io.ReadAll(r.Body)))
		r.Body = io.NopCloser(strings.NewReader(body))
		switch r.Method + r.URL.Path {
		case "POST/v1/messages/batches":
			shape{required: true}.check(t, body, anthropic.MessageBatchNewParams{})
		case "POST/v1/batches":
			shape{required: true}.check(t, body, openai.BatchNewParams{})
		}
		mock.ServeHTTP(w, r)
	}))
	defer server.Close()
	submit := func(model, level string) (id string, ours provider.BatchStatus) {
		batcher := must(provider.OpenBatcher(model, provider.NewEnv(providertest.EnvFor(server.URL))))
		var lines [][]byte
		for i := range 3 {
			lines = append(lines, must(batcher.Encode(fmt.Sprint("t-", i), question(level))))
		}
		must(batcher.Submit(t.Context(), "t", lines))
		id = must(batcher.Find(t.Context(), "t", time.Now(), len(lines)))
		return id, must(batcher.Poll(t.Context(), id))
	}

	id, ours := submit("anthropic/claude-sonnet-5-6", "low")
	batches := anthropicClient(server.URL).Messages.Batches
	listed := must(batches.List(t.Context(), anthropic.MessageBatchListParams{})).Data[0]
	shape{}.check(t, listed.RawJSON(), listed)
	results, count := batches.ResultsStreaming(t.Context(), id, anthropic.MessageBatchResultsParams{}), 0
	for ; results.Next(); count++ {
		if result := results.Current(); result.Result.Type != "errored" { // the mock's errors carry OpenAI's members too
			shape{}.check(t, result.RawJSON(), result)
		}
	}
	if listed.ID != id || count != ours.Total || int(listed.RequestCounts.Succeeded) != ours.Succeeded ||
		ours.Ended != (listed.ProcessingStatus == anthropic.MessageBatchProcessingStatusEnded) {
		t.Errorf("examen read %+v; the SDK read %d results of %s", ours, count, listed.RawJSON())
	}

	for _, level := range []string{"off", "low"} {
		id, ours := submit("openai/gpt-6-luna", level)
		batch := must(openAIClient(server.URL).Batches.Get(t.Context(), id))
		shape{}.check(t, batch.RawJSON(), batch)
		if int(batch.RequestCounts.Completed) != ours.Succeeded || ours.Ended != (batch.Status == openai.BatchStatusExpired) {
			t.Errorf("examen read %+v; the SDK read %s", ours, batch.RawJSON())
		}
	}
}
