package reasoning

import "strings"

// Style is one family's way to mark its reasoning. The names are stored.
type Style string

// Thought is also how Gemini marks a summary of its reasoning.
const Thought Style = "thought"

const harmonyFinal = "<|channel|>final<|message|>"

// markers enclose reasoning in one style. The first closer also counts without
// its opener, since some chat templates write the opener themselves.
type markers struct {
	style   Style
	opener  string
	closers []string
	// noReplay says that a chat template refuses these markers in a message.
	noReplay bool
}

func tags(style Style, otherClosers ...string) markers {
	name := string(style)
	closers := append([]string{"</" + name + ">"}, otherClosers...)
	return markers{style: style, opener: "<" + name + ">", closers: closers}
}

var known = [...]markers{
	tags("think", "</thinking>"),
	tags("thinking", "</think>"),
	tags(Thought),
	tags("Thought"),
	tags("reasoning"),
	tags("seed:think"),
	tags("mm:think"),
	tags("longcat_think"),
	{style: "mistral", opener: "[THINK]", closers: []string{"[/THINK]"}},
	{style: "kimi", opener: "◁think▷", closers: []string{"◁/think▷"}},
	{
		style: "openthinker", opener: "<|begin_of_thought|>",
		closers: []string{"<|end_of_thought|>", "<|begin_of_solution|>"},
	},
	{style: "cohere", opener: "<|START_THINKING|>", closers: []string{"<|END_THINKING|>"}},
	{style: "gemma", opener: "<|channel>thought", closers: []string{"<channel|>"}},
	{
		style: "harmony", opener: "<|channel|>analysis<|message|>",
		closers: []string{harmonyFinal, "<|end|>"}, noReplay: true,
	},
	// What is left of harmony when a server skips special tokens.
	{style: "bare-harmony", closers: []string{"assistantfinal"}, noReplay: true},
	{style: "apriel", closers: []string{"[BEGIN FINAL RESPONSE]"}},
}

// framing stands round a reply, and is no part of it.
var framing = []string{
	"<|begin_of_solution|>", "<|end_of_solution|>",
	"<|START_RESPONSE|>", "<|END_RESPONSE|>", "<|START_TEXT|>", "<|END_TEXT|>",
	"<|start|>assistant", harmonyFinal, "<|channel|>commentary<|message|>", "<|end|>", "<|return|>",
	"[END FINAL RESPONSE]",
}

// Enclose writes reasoning as the model wrote it, to be sent back in a later
// turn. ok is false for a style that cannot be sent.
func (s Style) Enclose(thinking string) (text string, ok bool) {
	for _, m := range &known {
		if m.style == s && !m.noReplay {
			return m.opener + thinking + m.closers[0], true
		}
	}
	return "", false
}

type role uint8

const (
	opens role = iota
	closes
	frames
)

// marker is one string to look for. family indexes known.
type marker struct {
	text   string
	role   role
	family int
}

// markerSet is the markers that count at some point of a reply.
type markerSet struct {
	markers []marker
	begins  [256]bool // by first byte, so that plain text is passed quickly
}

func (set *markerSet) add(m marker) {
	if m.text != "" {
		set.markers = append(set.markers, m)
		set.begins[m.text[0]] = true
	}
}

var inReply, inThinking = markerSets()

func markerSets() (inReply markerSet, inThinking [len(known)]markerSet) {
	for family, m := range &known {
		inReply.add(marker{m.opener, opens, family})
		inReply.add(marker{m.closers[0], closes, family})
		for _, closer := range m.closers {
			inThinking[family].add(marker{closer, closes, family})
		}
	}
	for _, text := range framing {
		inReply.add(marker{text: text, role: frames})
	}
	return inReply, inThinking
}

// find locates the first marker. With none, at is where one may be starting.
func (set *markerSet) find(text string) (at int, found *marker) {
	for at = range len(text) {
		if !set.begins[text[at]] {
			continue
		}
		for i := range set.markers {
			switch m := &set.markers[i]; {
			case m.text[0] != text[at]:
			case strings.HasPrefix(text[at:], m.text):
				return at, m
			case strings.HasPrefix(m.text, text[at:]):
				return at, nil
			}
		}
	}
	return len(text), nil
}
