package flags

import (
	"regexp"
	"strings"

	"examen/analysis/read/flags/equal"
	"examen/data/record"
)

var (
	sentenceEnd = regexp.MustCompile(`[.!?]["'”*]*(?:\s|$)|[。！？]|<\|`)
	lastStop    = regexp.MustCompile(`[.!]$`)
	// abbreviated ends in a stop that ends no sentence.
	abbreviated = regexp.MustCompile(`(?:\b(?:St|Mt|Mrs?|Ms|Dr|vs|approx)|\pL\.\pL|\pL [A-Z]\. [A-Z])$`)
	// aside begins what explains an answer.
	aside = regexp.MustCompile(`(?i),? (?:since|because|which)\b|, (?:as|so|for|on|in|with|where|not|i\.e|and it)\b|` +
		`\S( [—–-] \pL{2}|—|; (?:it|th)| \([^()]*\pL{3}[^()]*\)\W*$| \([^()\pL,]*[*×+=][^()\pL,]*\)\W*$)|` +
		`^\W*(?:yes|no|true|false)\**([,;:])`)
	afterNumber = regexp.MustCompile(`\pL{2}( (?:for|in|on|after|over) [^=]*$)`)
	label       = regexp.MustCompile(`^\W*\(?[A-Z]\)(\**\s+\pL)|^[A-Z](: )`)
	// hedge begins words that offer another answer too.
	hedge = regexp.MustCompile(`(?i)^(?:\W|\\text)*(?:or|maybe|perhaps|possibly)\b`)
	// unsure finds words that keep a clause from plainly stating what it names.
	unsure = regexp.MustCompile(`(?i)\b(?:not|no|never|cannot|neither|nor|or|if|unless|whether|maybe|perhaps|` +
		`might|may|could|than|least|most|under|over|above|below|between|up to|almost|nearly|wrong|incorrect|` +
		`except|instead|unlike|hundred|thousand|one in|half|twice|root|square of|times|plus|minus|negative|` +
		`says?|said|claims?)\b|n['’]t\b|[不非没]`)
	denial = regexp.MustCompile(`(?i)(?:\bnot|n['’]t|\\neq?|≠)(?: be)?[\s$\\(]*\\boxed ?\{$`)
	// copula ends where a clause comes to its point.
	copula = regexp.MustCompile(`(?i)^.*(?:\b(?:is|are|was|were|be|equals|it['’]s)\b(?: in\b)?:?|是|[^<>!]=)`)
	// preamble sets the scene, as in "After 3 days, she has 12".
	preamble = regexp.MustCompile(`^.*\pL\pL, `)
	bold     = regexp.MustCompile(`\*\*([^*]+)\*\*`)
	// leadIn is the words before a number.
	leadIn     = regexp.MustCompile(`^(?:(?:\pL[\pL'’-]+|[aAI])[,:]? +|\p{Han}|≈ ?)+`)
	figure     = regexp.MustCompile(`(?s)(?:[-−–(\[√]|\\[a-z]|\.?\d).*[\d})\]]|\d`)
	courtesy   = regexp.MustCompile(`(?i)^(?:let me know|(?:i )?hope (?:this|that|it))\D*$`)
	concluding = regexp.MustCompile(`(?i)^\W*(?:so|therefore|thus|hence|in total|finally)\b`)
	// beforeOperand ends the words before a number that is only a step to the answer, or a piece of it.
	beforeOperand = regexp.MustCompile(`(?i)\b(?:by \pL+ing|the (?:sum|product|difference|quotient) of|oh) $`)
	inWords       = regexp.MustCompile(`(?:^|[\s*])\pL{3}`)
	lastWord      = regexp.MustCompile(`\pL+ $`)
	variable      = regexp.MustCompile(`(?:^|\s)[a-z]$`)
	// closedAnswer is a verdict or a label, which is complete as it stands.
	closedAnswer = regexp.MustCompile(`^\W*(?:(?i:yes|no|true|false)\b|[A-Z][):])`)
	// A calculator's note is GSM8K's, as in 48/2 = <<48/2=24>>24.
	note = regexp.MustCompile(`^.*>>`)
)

// verdict is how a reply compares with a key, and the words that this rests on.
type verdict struct {
	answer record.Answer
	span
}

// compareMarked compares what a reply marks, unless it goes on to hedge or to take that back.
func compareMarked(key equal.Key, given marked) verdict {
	v := verdict{record.Undecided, given.span}
	if given.enclosed {
		v.answer = key.Compare(betweenBoxes.ReplaceAllString(given.text(), ", "))
	}
	isLabel := !key.IsMath() && label.MatchString(given.text())
	if !given.enclosed || isLabel && v.answer != record.Yes {
		v = compareStated(key, given.span)
	}
	denied := denial.MatchString(given.reply[max(0, given.start-equal.Longest):given.start])
	after := v.rest().before(nextQuestion).text()
	if denied || secondLook.MatchString(after) || hedge.MatchString(after) {
		v.answer = record.Undecided
	}
	return v
}

// sentence is the first of a span.
func sentence(s span) span {
	for _, at := range sentenceEnd.FindAllStringIndex(s.text(), -1) {
		if !abbreviated.MatchString(s.text()[max(0, at[0]-8):at[0]]) {
			return s.slice(0, at[0])
		}
	}
	return s
}

// compareStated compares the answer that a span opens with, unless what follows puts that in doubt.
func compareStated(key equal.Key, s span) verdict {
	v := compareSentence(key, s)
	said := s.reply[s.start:v.end]
	// In "The answer is simple. It is Paris", the first words only lead up to the answer.
	mayLeadUp := v.answer == record.No && inWords.MatchString(said) && !closedAnswer.MatchString(said)
	mayBeFactorial := v.answer == record.Yes && variable.MatchString(said) && strings.HasPrefix(v.rest().text(), "!")
	if mayBeFactorial || mayLeadUp && key.In(v.rest().before(nextQuestion).text()) {
		v.answer = record.Undecided
	}
	return v
}

// compareSentence compares all of a span's first sentence, or what is left
// without its explanation, or what that comes to.
func compareSentence(key equal.Key, s span) verdict {
	first := sentence(s)
	clause := first.before(aside)
	for _, candidate := range []span{s.before(lastStop), first, clause, clause.before(label), s} {
		if key.Spells(candidate.text()) {
			return verdict{record.Yes, candidate}
		}
	}
	asWhole := verdict{key.Compare(clause.text()), clause}
	if key.IsMath() && asWhole.answer != record.Undecided && !leadIn.MatchString(clause.text()) {
		return asWhole
	}
	for _, point := range candidates(key, clause) {
		lead, after := clause.reply[clause.start:point.start], clause.reply[point.end:clause.end]
		lead = lead[strings.LastIndex(lead, ": ")+1:]
		answer := key.Compare(point.text())
		splitsNumber := spelled.MatchString(lastWord.FindString(lead)) // as in "nineteen sixty-nine"
		isPiece := splitsNumber || beforeOperand.MatchString(lead)
		isPlain := !unsure.MatchString(lead) && !unsure.MatchString(after) && !isPiece
		decides := answer == record.Yes || answer == record.No && key.IsMath()
		if isPlain && decides {
			return verdict{answer, point}
		}
	}
	return asWhole
}

// candidates are the spans of a clause that may be its answer, the surest first.
func candidates(key equal.Key, clause span) (list []span) {
	text := clause.text()
	if at := bold.FindAllStringSubmatchIndex(text, 2); len(at) == 1 {
		list = append(list, clause.slice(at[0][2], at[0][3]))
	}
	point := clause.from(max(len(copula.FindString(text)), len(note.FindString(text)))).trim()
	if !key.IsMath() {
		return append(list, point)
	}
	mainClause := clause.from(len(preamble.FindString(text)))
	for _, s := range []span{point, clause, mainClause} {
		number := s.from(len(leadIn.FindString(s.text())))
		// Only where a result is announced do later numbers merely describe it.
		if number == s {
			list = append(list, s.before(afterNumber))
		}
		list = append(list, s, number)
	}
	return list
}

// compareUnmarked reads a reply that is only an answer, or that opens or ends with one.
func compareUnmarked(key equal.Key, reply span) verdict {
	reply = reply.trim()
	if last := lastSentence(reply); courtesy.MatchString(last.text()) {
		reply = span{reply.reply, reply.start, last.start}.trim()
	}
	opening := reply.slice(0, min(len(reply.text()), equal.Longest))
	if opening == reply && key.Spells(reply.text()) {
		return verdict{record.Yes, reply.before(lastStop)}
	}
	last := lastSentence(reply)
	v := compareStated(key, last)
	isFinal := last == reply || concluding.MatchString(last.text())
	first := sentence(firstLine(opening)).before(aside)
	after := first.rest().text()
	// A number may open a list of steps, or a reply that ends on another.
	standsAlone := !key.IsMath() || first == firstLine(opening) && v.answer != record.No
	isExplained := last != reply && len(after) > longestEntry && !hedge.MatchString(after)
	opens := standsAlone && isExplained && key.Spells(first.text()) && !secondLook.MatchString(reply.reply[first.end:])
	hedges := hedge.MatchString(v.rest().text()) || hedge.MatchString(last.text())
	isPlain := !hedges && !strings.HasSuffix(last.text(), "?")
	switch {
	case v.answer == record.Yes && isPlain && (isFinal || key.IsMath() || key.Spells(last.text())):
		return v
	case opens && isPlain:
		return verdict{record.Yes, first}
	case v.answer == record.No && (last == reply || isFinal && key.IsMath()):
		return v
	}
	hasNumber := figure.MatchString(reply.text()) || spelled.MatchString(last.text())
	mayAnswer := v.answer != record.No && (hasNumber || !key.IsMath())
	if mayAnswer || key.In(reply.text()) {
		return verdict{record.Undecided, reply}
	}
	return verdict{record.No, reply}
}

// longestEntry is the most bytes after an answer that may be another answer, and no explanation.
const longestEntry = 15

// spelled finds a number that has no digits.
var spelled = regexp.MustCompile(`(?i)\b(?:zero|none|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|` +
	`\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|` +
	`dozen|half|third|quarter)s?\b|[πα-ω∞]|(?-i:\b[MDCLXVI]{2,}\b)`)

// lastSentence is within the last bytes of a reply.
func lastSentence(reply span) span {
	tail := reply.from(max(0, len(reply.text())-equal.Longest)).trim()
	if at := strings.LastIndex(strings.TrimRight(tail.text(), space+`\]$`), "\n"); at >= 0 {
		tail = tail.from(at + 1)
	}
	for {
		rest := tail.from(len(sentence(tail).text()))
		rest = rest.from(len(sentenceEnd.FindString(rest.text()))).trim()
		if rest.text() == "" {
			return tail
		}
		tail = rest
	}
}
