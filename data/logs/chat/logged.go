package chat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"examen/data/internal/loosejson"
	"examen/data/record"
)

// Logged are the options for decoding the messages of a log, where every part keeps its text.
// A request's parts are read more narrowly, since they are matched with the replies that they echo.
var Logged = json.WithUnmarshalers(json.UnmarshalFromFunc(func(dec *jsontext.Decoder, c *Content) error {
	return c.decode(dec, (*Content).addLogged)
}))

// Said is content that is only text.
func Said(texts ...string) Content {
	return Content{Steps: []record.Step{{Kind: record.Reply, Text: lines(texts...)}}}
}

func lines(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
}

func (c *Content) addLogged(p *part) {
	other := gjson.Parse(string(p.Other))
	kind := strings.ToLower(p.Type.Trimmed())
	if kind != "" {
		p.Text = cmp.Or(p.Text, loosejson.Any(other.Get("value").String()))
	}
	step := p.step()
	switch {
	case strings.HasPrefix(kind, "reasoning."): // OpenRouter's, of which one is encrypted
		step.Text = lines(string(p.Text), p.Summary.Text())
	case step.Kind == record.Thinking, kind == "refusal", strings.HasSuffix(kind, "text"):
	case strings.HasSuffix(kind, "tool_use"), strings.HasSuffix(kind, "_call"):
		if calls := CallsIn(string(p.Text)); calls != nil {
			c.Steps = append(c.Steps, calls...)
			return
		}
		step = record.Step{
			Kind: record.ToolCall, CallID: cmp.Or(other.Get("call_id").Str, string(p.ID)),
			Tool: cmp.Or(string(p.Name), kind),
			Text: cmp.Or(string(p.Input), string(p.Arguments), other.Get("args").String(), string(p.Text)),
		}
	case strings.HasSuffix(kind, "tool_result"):
		step = record.Step{
			Kind: record.ToolResult, CallID: cmp.Or(string(p.ToolUseID), other.Get("tool_call_id").Str),
			Text: cmp.Or(p.Content.Text(), other.Get("output").String()), IsError: p.IsError,
		}
	case !isMedia(kind, other):
		_ = p.Other.Format(loosejson.Options) // it fails only when there is none
		rest := string(p.Other)
		if kind != "" && p.Text != "" && (rest == "" || other.Get("@keys").Raw == `["value"]`) {
			break // it is only text, under another type
		} else if kind != "" {
			kind = "[" + kind + "]"
		}
		step.Text = lines(kind, string(p.ID), string(p.Name), string(p.Text), p.Content.Text(), rest)
	}
	c.cite(other.Get("citations.#.@values|@flatten").Array())
	c.Steps = append(c.Steps, step)
}

func isMedia(kind string, other gjson.Result) bool {
	inKind := func(word string) bool { return strings.Contains(kind, word) }
	return slices.ContainsFunc([]string{"image", "audio", "video", "_file"}, inKind) ||
		other.Get("source.type").Str == "base64" || other.Get("file.file_data").Exists()
}

// cite adds excerpts to the last result. They are all that can be read of an encrypted page.
func (c *Content) cite(excerpts []gjson.Result) {
	for i := len(c.Steps) - 1; i >= 0 && len(excerpts) > 0; i-- {
		if result := &c.Steps[i]; result.Kind == record.ToolResult {
			for _, excerpt := range excerpts {
				if strings.Contains(excerpt.Str, " ") && !strings.Contains(result.Text, excerpt.Str) {
					result.Text = lines(result.Text, excerpt.Str)
				}
			}
			return
		}
	}
}

// CallsIn reads a call that is written as JSON, with a name and arguments, or a list of them.
func CallsIn(text string) (calls []record.Step) {
	if !loosejson.IsNested(text) {
		return nil
	}
	for _, call := range gjson.Parse(text).Array() {
		if function := call.Get("function"); function.IsObject() {
			call = function
		}
		name, arguments := call.Get("name").Str, call.Get("[arguments,args,parameters].0")
		if name == "" || !arguments.Exists() {
			return nil
		}
		calls = append(calls, record.Step{Kind: record.ToolCall, Tool: name, Text: arguments.String()})
	}
	return calls
}
