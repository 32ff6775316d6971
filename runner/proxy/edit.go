package proxy

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"examen/runner/provider"
)

// Edit puts a text before the request's system prompt, and replaces the name of its model.
// Either may be empty. Every other byte stays as it was. It is for Begin, and a request that can be read.
func (x *Exchange) Edit(system, model string) {
	if system+model == "" {
		return
	}
	body, _ := x.plainBody() // Request has read it
	if system != "" {
		body = withSystem(x.protocol, body, system)
	}
	if model != "" {
		body = set(body, "model", quote(model))
	}
	x.body, x.encoding = body, ""
}

func withSystem(protocol provider.Protocol, body []byte, text string) []byte {
	switch protocol {
	case provider.Messages:
		return prepend(body, "system", text)
	case provider.Responses: // these come before its input, and no later request inherits them
		return prepend(body, "instructions", text)
	}
	first := gjson.GetBytes(body, "messages.0")
	isSystem := slices.Contains([]string{"system", "developer"}, first.Get("role").Str)
	if isSystem && first.Get("content").Exists() {
		return prepend(body, "messages.0.content", text)
	}
	return insert(body, first.Index, fmt.Sprintf(`{"role":"system","content":%s},`, quote(text)))
}

// prepend takes the path of a text, or of a list of parts.
func prepend(body []byte, path, text string) []byte {
	own := gjson.GetBytes(body, path)
	switch {
	case own.IsArray() && own.Get("0").Exists():
		return insert(body, own.Index+1, fmt.Sprintf(`{"type":"text","text":%s},`, quote(text)))
	case own.Str != "":
		quoted := quote(text + "\n\n")
		return insert(body, own.Index+1, quoted[1:len(quoted)-1])
	}
	return set(body, path, quote(text))
}

// set replaces a value, or adds a key that the top level lacks.
func set(body []byte, path, value string) []byte {
	if old := gjson.GetBytes(body, path); old.Exists() {
		return slices.Concat(body[:old.Index], []byte(value), body[old.Index+len(old.Raw):])
	}
	return insert(body, slices.Index(body, '{')+1, quote(path)+":"+value+",")
}

func insert(body []byte, at int, text string) []byte {
	return slices.Concat(body[:at], []byte(text), body[at:])
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // strings always marshal
	return string(quoted)
}
