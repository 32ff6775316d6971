package provider

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// systemSlot stands in a request for the system prompt, which is most of its
// bytes and is quoted only once. Every body puts it before any other free text.
const (
	systemSlot       = "\x00system"
	quotedSystemSlot = `"\u0000system"`
)

// encode appends a request's body.
func (c *client) encode(out *bytes.Buffer, s *settings, conv *conversation) error {
	text, err := json.Marshal(protocols[s.protocol].body(s, conv), lenient)
	if err != nil {
		return &Fault{Kind: Rejected, Cause: "the request cannot be written as JSON: " + c.quote(err.Error())}
	}
	if len(s.params) > 0 {
		text = mergeInto(text, s.params)
	}
	if conv.system.given() {
		before, after, _ := bytes.Cut(text, []byte(quotedSystemSlot))
		out.Grow(len(text) + len(conv.system.quoted))
		out.Write(before)
		out.Write(conv.system.quoted)
		text = after
	}
	out.Write(text)
	return nil
}

// systemPrompt is what each request needs of a system prompt.
type systemPrompt struct {
	quoted   []byte
	cacheKey string // the same in every run, so that a resume finds the cache
}

func (p systemPrompt) given() bool { return p.quoted != nil }

type systemPrompts struct {
	mu     sync.Mutex
	byText map[string]systemPrompt
	size   int
}

func (all *systemPrompts) get(text string) systemPrompt {
	if text == "" {
		return systemPrompt{}
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	prompt, ok := all.byText[text]
	if !ok {
		if all.byText == nil || all.size > 16<<20 {
			all.byText, all.size = map[string]systemPrompt{}, 0
		}
		prompt.quoted = quoteJSON(text)
		prompt.cacheKey = fmt.Sprintf("examen-%.12x", sha256.Sum256(prompt.quoted))
		all.byText[text] = prompt
		all.size += len(prompt.quoted)
	}
	return prompt
}

// The small objects that more than one protocol uses.
type (
	cacheControl struct {
		Type string `json:"type"`
		TTL  string `json:"ttl,omitzero"`
	}
	cacheMode struct {
		Mode string `json:"mode"`
	}
	textPart struct {
		Type         string       `json:"type"`
		Text         string       `json:"text"`
		CacheControl cacheControl `json:"cache_control,omitzero"`
		Breakpoint   cacheMode    `json:"prompt_cache_breakpoint,omitzero"`
	}
	functionSpec struct {
		Name        string         `json:"name"`
		Description string         `json:"description,omitzero"`
		Parameters  jsontext.Value `json:"parameters"`
	}
)

var (
	ephemeral = cacheControl{Type: "ephemeral"}
	explicit  = cacheMode{"explicit"}
)
