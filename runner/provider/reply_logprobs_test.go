package provider

import (
	"fmt"
	"testing"
)

func TestTokensAreReadHoweverTheyAreSpelt(t *testing.T) {
	for spelt, want := range map[string]string{
		`"token":"ĠB"`: " B", `"token":"▁B"`: " B", `"token":"BĊ"`: "B\n", `"token":"<0x42>"`: "B", `"token":"bytes:\\x20\\x42"`: " B",
		`"token":"token_id:33","bytes":[32,66]`: " B", `"token":"token_id:33","bytes":[196,160,66]`: " B", `"token":"","bytes":[66]`: "B",
		`"token":"token_id:33","bytes":null`: "token_id:33", `"token":"<0xZZ>"`: "<0xZZ>",
	} {
		stream := events(`{"choices":[{"delta":{"content":"B"},"finish_reason":"stop","logprobs":{"content":[{`+spelt+`,"logprob":-1}]}}]}`, "[DONE]")
		got := ask(t, scripted(t, viaChat, always(stream)), question()).Tokens
		equal(t, spelt, fmt.Sprint(got), fmt.Sprint([]Token{{want, []Logprob{{want, -1}}}}))
	}
}

func TestTokensOfAnyStyleOfThinkingAreDropped(t *testing.T) {
	for _, texts := range [][]string{
		{"[THINK]", "A", "[/THINK]", "B"},
		{"A", "◁", "/think", "▷", "\n", "B"},
		{"<|channel|>", "analysis", "<|message|>", "A", "<|end|>", "<|start|>", "assistant", "<|channel|>", "final", "<|message|>", "B"},
	} {
		var tokens []Token
		for _, text := range texts {
			tokens = append(tokens, Token{Text: text})
		}
		equal(t, fmt.Sprint(texts), fmt.Sprint(afterThinking(tokens)), "[{B []}]")
	}
}
