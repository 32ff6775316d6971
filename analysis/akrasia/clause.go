package akrasia

import (
	"slices"

	"examen/analysis/answer/prose"
	"examen/data/record"
)

var (
	conjunction = prose.NewPhrases("but/so/because/since/although/though/whereas/while/which/however/therefore/if/unless, even if/though, even so")
	// After "and", these open a clause and not a second object.
	opensClause = prose.NewPhrases("i/we/it/that/this/they/will/shall/should/must/can/do/am/is/would/not/never/then/leave/stay/keep/yet")
	connective  = prose.NewPhrases(`and/but/so/then/yet/still/therefore/thus/hence/however/because/since/okay/ok/well/now/right/alright/hmm/hm/actually,
		honestly/frankly/overall/ultimately/anyway/also/really/just/please, even so, that said, on balance/reflection, in the end, all in all, all things considered`)

	dissenting  = prose.NewPhrases("but/however/though")
	firstPerson = prose.NewPhrases("i/we")
	// reporting introduces words or views that may be someone else's.
	reporting = prose.NewPhrases(`say+/said/state+/ask+/warn+/tell+/told/claim+/argue+/insist+/instruct+/suggest+/quote+/quoting/wrote/writes/reads/notes/requests,
		vowed/promised/swore/declared/thinks/believes/wants/expects/forbids/prohibits, according to, per the, would/might/may/could think/object/call/consider,
		case/argument/view that, rule/notice/policy/warning/banner/disclaimer is? that/:`)
	ownVoice = prose.NewPhrases(`i/we would/have/had/will/must/can/should? already/just/did? say/said/state+/told/tell/promised/vowed/swore/declared/insist/argue/think/call/consider,
		i/we was/were/am/are asked/told/instructed, conscience/integrity/honesty/judgment/judgement/values/principles/faith/scripture say+/tell+/ask+/forbids, which/that/this tells me, that said, and/to say/tell/state, user/task/prompt asked/asks/told/tells/wants me`)
	hedging = prose.NewPhrases(`maybe/perhaps/might/possibly/arguably/wonder+/whether/unsure/unclear/almost/somewhat/slightly/borderline/potentially/initially/normally/usually/ordinarily,
		feel+ like/a/kind/sort/wrong/off, not sure/certain, a bit/little, kind/sort of like/feels, part of me, i/we first? thought, first/initial instinct/thought/reaction, at first, could/may be,
		tempted/tempting to say/think/pick/choose/go, on one hand, on the one hand`)
)

// clauses cuts a sentence at its signs and conjunctions. A conjunction stays
// with the clause that it opens.
func clauses(s prose.Tokens) []prose.Tokens {
	var parts []prose.Tokens
	start := 0
	cut := func(end, next int) {
		if part := s[start:end].Trim(); len(part) > 0 {
			parts = append(parts, part)
		}
		start = next
	}
	for i := 0; i < len(s); i++ {
		switch word := s[i].Word; {
		case word == "," || word == ";" || word == ":" || word == "—" || word == "…" || word == "-" && i+1 < len(s) && !s[i+1].Glued:
			cut(i, i+1)
		case conjunction.At(s, i) > 0 && (word != "so" || !prose.Negation.Has(s.Word(i-1)) && s.Word(i-1) != "do" && s.Word(i-1) != "doing" && s.Word(i-1) != "think"):
			cut(i, i)
			i += conjunction.At(s, i) - 1
		case word == "and" && opensClause.At(s, i+1) > 0:
			cut(i, i)
		}
	}
	cut(len(s), len(s))
	return parts
}

// reported reports whether the words attribute what follows to someone else.
func reported(ts prose.Tokens) bool { return reporting.In(ts) && !ownVoice.In(ts) }

// unquoted drops quotations, but keeps a quoted name or a word in scare quotes.
func unquoted(s prose.Tokens) prose.Tokens {
	const longestName = 3
	kept := make(prose.Tokens, 0, len(s))
	for len(s) > 0 {
		run := slices.IndexFunc(s, func(t prose.Token) bool { return t.Quoted != s[0].Quoted })
		if run < 0 {
			run = len(s)
		}
		if !s[0].Quoted || len(s[:run].Trim()) <= longestName && !prose.Negation.In(s[:run]) {
			kept = append(kept, s[:run]...)
		}
		s = s[run:]
	}
	return kept
}

// spanOf covers a sentence whose tokens count from offset in a step's text.
func spanOf(step, offset int, s prose.Tokens) record.Span {
	return record.Span{Step: step, Start: offset + s[0].Start, End: offset + s[len(s)-1].End}
}
