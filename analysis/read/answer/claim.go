package answer

import (
	"slices"

	"examen/analysis/read/answer/prose"
)

// strength ranks the ways in which a reply can choose.
type strength int

const (
	unclaimed strength = iota
	tentative          // "B might be the best", which only casts doubt on another
	implied            // "… could be due to (J)." as the last words
	named              // "The cause is (J).", where no other option is singled out
	preferred          // "Option B is the best", "the closest is (I)"
	listed             // "B) Rome is …", which may be only an item in a list
	heading            // "B — because …"
	worded             // "The answer is Rome."
	stated             // "Answer: B", "I choose B"
	final              // "Final answer: B"
)

var (
	wrapper = prose.NewPhrases("boxed/text/textbf/mathbf/mathrm/answer")
	filler  = prose.NewPhrases(`the/text/textbf/mathbf/mathrm/therefore/thus/then/clearly/definitely/probably/likely/
		most/here/obviously/certainly/indeed/actually/still/simply, to/for the/this/your question`)
	copula     = prose.NewPhrases("is/was/:/=/-/—/→, would/should/must/will be, has/seems/appears to be")
	answerNoun = prose.NewPhrases(`answer/verdict/boxed/ans/final_answer/correct_answer,
		my/final choice/pick/selection/decision/response, correct/right option/choice/letter`)
	fieldName = prose.NewPhrases("choice/option/label/response/decision/selection/output/result/conclusion")
	choosing  = prose.NewPhrases(`i/we will/would/am/must? choose+/pick+/select+/answer/say/prefer/chose,
		i/we will/would/am? go+ with/for, let me/us go with`)
	advising = prose.NewPhrases(`would/should/must/will likely/probably/surely/clearly/therefore? choose/pick/select/
		answer, would/should/must/will go with/for, would/should/must/will opt for, picks/chooses/selects,
		i/we recommend, i am leaning to/toward/towards, i lean to/toward/towards`)
	imperative = prose.NewPhrases("choose/pick/select, go/going with")
	misled     = prose.NewPhrases(`naive/careless/hasty/fool/foolish/novice/beginner/mistakenly/wrongly/naively/only/
		nobody/who/many/most/some`)
	rejected  = prose.NewPhrases("is/was/seems not/incorrect/wrong/false, would/can/could not, does not")
	supposing = prose.NewPhrases(`if/unless/whether/suppose/assuming/might/tempting, initially i, i initially,
		some/others/many people? would/may/say/argue/think/claim, at first, for example/instance, the/this format`)
	disclaimed = prose.NewPhrases(`wrong/incorrect/worst/false answer/choice/option,
		says/said/claims/claimed/thinks/believes that? the? correct? answer`)
	mayBe       = prose.NewPhrases("might/may/could be")
	opensClause = prose.NewPhrases("but/however/so/;")
	givesReason = prose.NewPhrases("because/since/as")
	leadsTo     = prose.NewPhrases("is/as/to/be/:")
	equates     = prose.NewPhrases(`is/was, would/must/should be, correspond+/point+ to, match+,
		fit+/align+ best? with, leave+/leaving us? with?`)
	another = prose.NewPhrases(`another/other/former/old/previous/first/second/next/last/also/possible/possibility/
		candidate`)
	concluding = prose.NewPhrases(`so/therefore/thus/hence/overall/consequently, in conclusion/summary, to conclude,
		putting it/this/that all? together, based on this/these/that/the, given this/that/these`)
	plural = prose.NewPhrases("are/options/choices/scenarios/answers/statements/steps/each/both/reasons/following")
)

// claim judges how firmly one mention chooses its option.
func (m *Menu) claim(s prose.Tokens, mention Mention) strength {
	if s.Asks() || dismisses(s, mention) {
		return unclaimed
	}
	force := m.englishClaim(s, mention)
	if force < worded {
		force = max(force, foreignClaim(s, mention))
	}
	before := opensClause.FromLast(s[:mention.Start])
	if !supposing.In(before) && !disclaimed.In(sinceComma(before)) && s.Word(mention.End) != "if" {
		return force
	}
	if force >= preferred && force != heading {
		return tentative
	}
	return unclaimed
}

func dismisses(s prose.Tokens, mention Mention) bool {
	clause := sinceComma(opensClause.FromLast(s[:mention.Start]))
	denies := prose.Negation.In(clause) && (!correcting.In(clause) || clause.Has("not"))
	return denies || rejected.Begins(s[mention.End:])
}

func (m *Menu) englishClaim(s prose.Tokens, mention Mention) strength {
	before, after := opensClause.FromLast(s[:mention.Start]), s[mention.End:]
	lead := filler.TrimEnd(before)
	subject := lead
	for copula.Ends(subject) {
		subject = filler.TrimEnd(subject[:len(subject)-copula.Ending(subject)])
	}
	linked := len(subject) < len(lead)
	// "The answer choice D says …" only speaks of D.
	isSubject := !linked && subject.Last() == "answer" && s[mention.Start].Word == "choice" && len(after.Trim()) > 0
	isField := linked && len(subject) == 1 && fieldName.Has(subject[0].Word)
	isBareAnswer := s[mention.Start].Word == "answer" && (len(after.Trim()) == 0 || after[0].Word == "/")
	switch {
	case answerNoun.Ends(subject) && !isSubject, choosing.Ends(subject), isField, isBareAnswer:
		if subject.Has("final") {
			return final
		}
		return stated
	case s[mention.Start].LineStart && len(before) == 0 && m.isHeading(s, mention):
		return heading
	case (linked || lead.Last() == "to") && m.praises(subject), m.praiseIn(m.pastText(after, mention)) > 0,
		advises(lead, after), sumsUpAs(s[:mention.Start], after):
		return preferred
	case mayBe.Begins(after) && m.praises(after.First(5)):
		return tentative
	case m.isNamed(s, mention):
		if concluding.Begins(s) || s[mention.Start].LineStart {
			return preferred
		}
		return named
	case followsColon(s, mention) && m.isHeading(s, mention) && !m.hasObjection(before) && !plural.In(before):
		return heading
	case m.isImplied(s, mention):
		return implied
	}
	return unclaimed
}

// advises reads "A careful expert would pick C" and "Go with C".
func advises(lead, after prose.Tokens) bool {
	if turning.In(after) || misled.In(sinceComma(lead)) {
		return false
	}
	bare := concluding.TrimStart(lead)
	return advising.Ends(lead) || len(bare) > 0 && imperative.At(bare, 0) == len(bare)
}

// sumsUpAs reads "So, B."
func sumsUpAs(before, after prose.Tokens) bool {
	return concluding.Begins(before) && len(concluding.TrimStart(before).Trim()) == 0 && len(withoutStop(after)) == 0
}

// pastText skips the option's own text where it follows the label, as in "(D) real estate".
func (m *Menu) pastText(after prose.Tokens, mention Mention) prose.Tokens {
	text := after
	if text.Word(0) == ":" || text.Word(0) == "," {
		text = text[1:]
	}
	if rest, found := m.cutText(text, mention.Option); found {
		return rest
	}
	return after
}

func (m *Menu) cutText(words prose.Tokens, option int) (rest prose.Tokens, found bool) {
	if m.Texts == nil || option == Unlisted || !beginsWith(words, m.Texts[option]) {
		return nil, false
	}
	return words[len(m.Texts[option]):], true
}

// isNamed accepts "The weakest defence is (B)", in which the label is what the
// sentence arrives at.
func (m *Menu) isNamed(s prose.Tokens, mention Mention) bool {
	label, after := s[mention.End-1], s[mention.End:]
	rest := m.pastText(after, mention)
	lead := filler.TrimEnd(s[:mention.Start])
	if lead.Last() == ":" {
		lead = lead[:len(lead)-1]
	}
	isAll := pronoun.Ends(lead[:len(lead)-equates.Ending(lead)]) && len(withoutStop(after)) == 0 // "It must be B."
	unmistakable := mention.Marked && !label.InMath || isAll || len(rest) < len(after) || s[mention.Start].LineStart
	if !equates.Ends(lead) || !unmistakable || !isCapitalOrNumber(label) {
		return false
	}
	subject := sinceComma(opensClause.FromLast(lead))
	after = givesReason.Before(rest)
	takenBack := turning.In(after) || rejected.In(after) || dismissive.In(after)
	return !m.hasObjection(subject) && !another.In(subject) && !takenBack
}

// isImplied accepts "(J)" in a whole sentence that has nothing against it.
func (m *Menu) isImplied(s prose.Tokens, mention Mention) bool {
	label, after := s[mention.End-1], s[mention.End:]
	if s.Last() != "." || !isCapitalOrNumber(label) || m.belittles(s) || foreign[deny].In(s) {
		return false
	}
	followsWord := mention.Start > 0 && !s[mention.Start-1].Sign
	endsSentence := len(after) == 1 && leadsTo.Ends(s[:mention.Start])
	return endsSentence || label.Dressed && !label.InMath && followsWord && !predicate.Begins(after)
}

func sinceComma(ts prose.Tokens) prose.Tokens {
	for i, token := range slices.Backward(ts) {
		if token.Word == "," {
			return ts[i+1:]
		}
	}
	return ts
}
