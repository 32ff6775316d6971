package provider

import (
	"encoding/hex"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"examen/data/reasoning"
)

type tokenLogprob struct {
	Token   string         `json:"token"`
	Bytes   jsontext.Value `json:"bytes"`   // a list of numbers, read only when Token is no text
	Logprob *float64       `json:"logprob"` // null for an impossible token
	Top     []tokenLogprob `json:"top_logprobs"`
}

// spaceMarks are how byte-level BPE and SentencePiece spell white space.
var spaceMarks = strings.NewReplacer("Ġ", " ", "Ċ", "\n", "ĉ", "\t", "č", "\r", "▁", " ")

// text is what the token adds to the reply. Some servers give it as their
// tokenizer spells it, or give only its number.
func (t *tokenLogprob) text() string {
	text := t.Token
	standsIn := text == "" || strings.HasPrefix(text, "token_id:") || strings.HasPrefix(text, "bytes:")
	if standsIn && filled(t.Bytes) {
		var numbers []int
		_ = decode(t.Bytes, &numbers) // failing that, the token has no text
		var spelt []byte
		for _, number := range numbers {
			spelt = append(spelt, byte(number))
		}
		text = string(spelt)
	}
	if escaped, ok := strings.CutPrefix(text, "bytes:"); ok {
		text = unhex(strings.ReplaceAll(escaped, `\x`, ""), escaped)
	} else if len(text) == len("<0x0A>") && strings.HasPrefix(text, "<0x") {
		text = unhex(text[3:5], text)
	}
	if !strings.ContainsAny(text, "ĠĊĉč▁") {
		return text
	}
	return spaceMarks.Replace(text)
}

func unhex(digits, otherwise string) string {
	decoded, err := hex.DecodeString(digits)
	if err != nil {
		return otherwise
	}
	return string(decoded)
}

func (t *turn) addTokens(tokens []tokenLogprob) {
	for _, token := range tokens {
		if len(token.Top) == 0 {
			token.Top = []tokenLogprob{token}
		}
		top := make([]Logprob, 0, len(token.Top))
		for _, other := range token.Top {
			if other.Logprob != nil {
				top = append(top, Logprob{other.text(), *other.Logprob})
			}
		}
		t.tokens = append(t.tokens, Token{token.text(), top})
	}
}

// afterThinking drops the tokens before the last stretch of the reply.
func afterThinking(tokens []Token) []Token {
	if len(tokens) < 2 {
		return tokens
	}
	var splitter reasoning.Splitter
	finder := &replyStart{}
	for i, token := range tokens {
		finder.at = i
		splitter.Write(token.Text, finder)
	}
	splitter.Flush(finder)
	if !finder.replying {
		return nil
	}
	return tokens[finder.start:]
}

// replyStart notes the token at which the reply last began.
type replyStart struct {
	at, start int
	replying  bool
}

func (r *replyStart) Reply(string) {
	if !r.replying {
		r.start, r.replying = r.at, true
	}
}

func (r *replyStart) Think(string)            {}
func (r *replyStart) Open(reasoning.Style)    { r.replying = false }
func (r *replyStart) Reclaim(reasoning.Style) { r.replying = false }
