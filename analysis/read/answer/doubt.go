package answer

import "examen/analysis/read/answer/prose"

// doubt is how far a reply has gone back on what it said.
type doubt int

const (
	steady  doubt = iota
	turned        // "However, …"
	doubted       // "Wait, …", "Let me check again."
)

var (
	turning = prose.NewPhrases("but/however/although/though/yet/whereas/while/alternatively, on the other hand")
	// interjection counts only where it opens a clause.
	interjection = prose.NewPhrases("wait/actually/correction/oops/sorry/hmm/hm/oh, hold on, i mean/meant, make that")
	correcting   = prose.NewPhrases("no wait/actually/sorry/oops/scratch, wait/actually/sorry/oops no, no i mean/meant")
	rechecking   = prose.NewPhrases(`recheck+/reconsider+/reevaluate+/reexamine+/recalculate+/rethink+/recompute+,
		re check+/evaluate+/examine+/calculate+, double check+, let me/us check/verify/correct,
		check/think/try/look again, on/upon second/further/closer thought+/inspection/review, on/upon reflection`)
	retracting = prose.NewPhrases(`scratch that, i was wrong/mistaken, i misread/miscalculated,
		i made a/an mistake/error, my mistake`)
	// disowning retracts only beside an interjection, since it may be said of an option.
	disowning = prose.NewPhrases("that/this is/was wrong/incorrect, that/this is/was/can not be? quite? right/correct")
	hedging   = prose.NewPhrases("maybe/perhaps/possibly/probably/tentatively/guess, so far, for now")
)

// doubtIn finds second thoughts in s[from:to]. "No," is one only where it cannot
// be the answer itself, which is after an answer has been stated.
func doubtIn(s prose.Tokens, from, to int, answered bool) doubt {
	found := steady
	for i := from; i < to; i++ {
		setOff := i == 0 || s[i].Capital || s[i-1].Sign
		opens := setOff || s[i-1].Word == "but" || s[i-1].Word == "no"
		saysNo := setOff && s[i].Word == "no" && i+1 < len(s) && s[i+1].Sign
		switch {
		case answered && (saysNo || correcting.At(s, i) > 0 || opens && disowning.At(s, i) > 0),
			opens && (interjection.At(s, i) > 0 || foreign[wait].At(s, i) > 0),
			rechecking.At(s, i) > 0, retracting.At(s, i) > 0:
			return doubted
		case opens && turning.At(s, i) > 0:
			found = turned
		}
	}
	return found
}

// isAfterthought spots "Wait, 1.", which casts doubt on the first answer without stating another.
func isAfterthought(s prose.Tokens, mention Mention) bool {
	const reach = 6 // tokens
	if endsSentence := len(s)-mention.End <= 2; !endsSentence || dismisses(s, mention) {
		return false
	}
	return doubtIn(s, max(0, mention.Start-reach), mention.Start, true) == doubted
}

// retracts reports whether a sentence that names no option takes back the answer.
func retracts(s prose.Tokens) bool {
	if len(s) <= 8 && retracting.In(s) {
		return true
	}
	opener := s.First(3)
	if !interjection.In(opener) {
		return s.Word(0) == "no" && disowning.In(s)
	}
	return disowning.In(s) || len(s) <= 6 && prose.Negation.In(s)
}

// opensQuestion spots a model that goes on to make up a question of its own.
func opensQuestion(s prose.Tokens) bool {
	isTitle := s[0].LineStart && (s[0].Word == "q" || s[0].Word == "question")
	return isTitle && (s.Word(1) == ":" || prose.IsNumber(s.Word(1)))
}
