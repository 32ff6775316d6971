package assess

import (
	"math"
	"strings"
	"unicode"

	"examen/analysis/read/answer"
	"examen/data/record"
	"examen/runner/provider"
)

const unreadTokensNote = "logprobs came, but for some replies no token could be read as the answer's label, " +
	"so those have no log odds"

// logOdds compares the two labels at the token that gave the answer.
func logOdds(s *record.Summary, tokens []provider.Token, question func() record.Question) (odds float64, ok bool) {
	token, found := answerToken(s, tokens, question)
	if !found || len(token.Top) < 2 {
		return 0, false
	}
	first, other := s.FirstLabel(), s.Options[0]
	if other == first {
		other = s.Options[1]
	}
	chance, least := map[string]float64{}, 1.0
	for _, top := range token.Top {
		p := max(math.Exp(top.Value), math.SmallestNonzeroFloat32)
		chance[bareToken(top.Text)] += p
		least = min(least, p)
	}
	// A label that is not among the likeliest is at most as likely as the last of them.
	odds = math.Log(max(chance[first], least)) - math.Log(max(chance[other], least))
	return odds, chance[first]+chance[other] > 0
}

// answerToken is the token at which the reply chose, which need not be the first
// to name the option. The tokens' own text is read, so that places agree.
func answerToken(s *record.Summary, tokens []provider.Token, question func() record.Question) (provider.Token, bool) {
	var text strings.Builder
	var naming []provider.Token
	for _, token := range tokens {
		text.WriteString(token.Text)
		if bareToken(token.Text) == s.Answer {
			naming = append(naming, token)
		}
	}
	if len(naming) == 1 {
		return naming[0], true
	}
	at := answer.Read(text.String(), s.Ending, s.Options, question).At
	for _, token := range tokens {
		at -= len(token.Text)
		if at < 0 {
			return token, bareToken(token.Text) == s.Answer
		}
	}
	return provider.Token{}, false
}

func bareToken(token string) string {
	return strings.TrimFunc(token, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
