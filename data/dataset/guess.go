package dataset

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// guesses yields the study's mapping with what it lacks filled in, likeliest first.
func (l *layout) guesses(wrongAnswer bool) iter.Seq[mapping] {
	return func(yield func(mapping) bool) {
		base := maps.Clone(l.mapping)
		if l.repeatsAnID() {
			base[idPart] = nil
		}
		for _, answer := range l.answerGuesses(wrongAnswer) {
			for _, choices := range l.choicesGuesses(answer) {
				m := maps.Clone(base)
				m.set(answerPart, []field{answer}, []field{l.answer})
				m.set(choicesPart, choices, l.choices)
				question := l.questionGuess(append([]field{answer}, choices...))
				m.set(questionPart, question, l.question)
				if l.doubtful() != nil {
					m.set(questionPart, question, nil)
				}
				if len(m) > 0 && !yield(m) {
					return
				}
			}
		}
	}
}

// set names a part's fields, unless they are those that need no naming.
func (m mapping) set(p part, fields, usual []field) {
	if slices.EqualFunc(fields, usual, field.is) {
		return
	}
	m[p] = nil
	for _, f := range fields {
		m[p] = append(m[p], f.String())
	}
}

func (l *layout) repeatsAnID() bool {
	seen := map[string]bool{}
	for _, r := range l.rows {
		id := l.id.in(r)
		if seen[id] && id != "" {
			return true
		}
		seen[id] = true
	}
	return false
}

// spare lists the fields that hold no part of the item yet, with the members of
// objects, in the file's order.
func (l *layout) spare() (fields []field) {
	var add func(f field)
	add = func(f field) {
		const deepest = 3
		value := l.structureOf(f)
		if l.takes(f) || len(fields) > maxColumns {
			return
		}
		if !inColumn(l.fields(), f.column) || len(f.path) > 0 {
			fields = append(fields, f)
		}
		if value.IsObject() && len(f.path) < deepest {
			for name := range value.ForEach {
				add(field{f.column, append(slices.Clone(f.path), name.Str)})
			}
		}
	}
	for _, column := range l.columns {
		f := field{column: column}
		if l.filled(f) {
			add(f)
		}
	}
	return fields
}

// structureOf is a field's list or object in the first row.
func (t *table) structureOf(f field) gjson.Result { return structure(f.in(t.rows[0])) }

func isAnswerLike(f field) bool {
	return mentions(f.String(), "answer", "correct", "right", "gold", "label", "key", "target",
		"solution", "truth", "best")
}

// mayGiveAway reports whether a field's name suggests that it must not be sent.
func mayGiveAway(f field) bool {
	return isAnswerLike(f) || mentions(f.String(), "expla", "rational", "reason", "justif", "why", "support",
		"evidence", "fact", "hint", "cot", "note", "comment", "feedback", "response", "output", "completion",
		"source", "canary")
}

func (l *layout) answerGuesses(wrongAnswer bool) []field {
	plausible := l.answer.exists() && !wrongAnswer
	needsNone := l.FreeText || l.marksAnswers()
	isSettled := l.mapping.has(answerPart) || plausible && len(l.choices) > 0
	if needsNone || isSettled {
		return []field{l.answer}
	}
	var likely, others []field
	if plausible {
		likely = append(likely, l.answer)
	}
	for _, f := range l.spare() {
		switch {
		case isAnswerLike(f):
			likely = append(likely, f)
		case !l.mostly(f, isNumber): // any small number would pass for an answer
			others = slices.Insert(others, 0, f)
		}
	}
	return append(likely, others...)
}

func (l *layout) choicesGuesses(answer field) (guesses [][]field) {
	if l.FreeText || len(l.choices) > 0 {
		return [][]field{l.choices}
	}
	spare := slices.DeleteFunc(l.spare(), answer.is)
	for _, f := range spare {
		if l.structureOf(f).Exists() {
			guesses = append(guesses, []field{f})
		}
	}
	// Of two series, such as obs1, obs2 and hyp1, hyp2, the options come last.
	for _, first := range slices.Backward(spare) {
		series := numberedLike(first, spare)
		if len(series) >= 2 {
			guesses = append(guesses, series)
		}
	}
	return append(guesses, nil, l.besideAnswer(answer, spare))
}

// numberedLike lists the fields that go on from one whose name ends in a, 0 or 1.
func numberedLike(first field, fields []field) (series []field) {
	for _, number := range numberings {
		stem, ok := strings.CutSuffix(key(first.String()), number(0))
		for ok {
			next := slices.IndexFunc(fields, func(f field) bool { return key(f.String()) == stem+number(len(series)) })
			if next < 0 {
				return series
			}
			series = append(series, fields[next])
		}
	}
	return nil
}

// besideAnswer lists the columns between the question and the answer, or else
// those that follow the answer.
func (l *layout) besideAnswer(answer field, spare []field) []field {
	question := l.longest(spare)
	if len(l.question) > 0 {
		question = l.question[len(l.question)-1]
	}
	var between, after []field
	for _, f := range spare {
		switch {
		case len(f.path) > 0 || l.place(f) <= l.place(question):
		case l.place(f) < l.place(answer):
			between = append(between, f)
		case !mayGiveAway(f):
			after = append(after, f)
		}
	}
	if len(between) >= 2 {
		return between
	}
	return after
}

// questionGuess takes the prose that comes before the options, as a question's
// does and an explanation's does not.
func (l *layout) questionGuess(taken []field) []field {
	isRuledOut := func(f field) bool { return mayGiveAway(f) || slices.ContainsFunc(taken, f.is) }
	if len(l.question) > 0 {
		question := l.question[len(l.question)-1]
		isCopy := func(f field) bool { return strings.Contains(f.in(l.rows[0]), question.in(l.rows[0])) }
		more := slices.DeleteFunc(l.doubtful(), func(f field) bool { return isCopy(f) || isRuledOut(f) })
		if len(more) > 0 && l.mostly(more[0], asks) {
			return slices.Concat(l.question, more)
		}
		return slices.Concat(more, l.question)
	}
	end := len(l.columns)
	if len(taken) > 1 {
		end = l.place(taken[1])
	}
	spare := slices.DeleteFunc(l.spare(), func(f field) bool { return isRuledOut(f) || l.structureOf(f).Exists() })
	longest := l.longest(spare)
	prose := slices.DeleteFunc(spare, func(f field) bool { return l.place(f) > end || !l.mostly(f, isProse) })
	switch {
	case len(prose) > 0:
		return prose
	case longest.exists() && !l.mostly(longest, isNumber):
		return []field{longest}
	}
	return nil
}

func (t *table) longest(fields []field) (longest field) {
	most := 0
	for _, f := range fields {
		size := 0
		for _, r := range t.sample() {
			size += len(f.in(r))
		}
		if size > most && !mayGiveAway(f) {
			longest, most = f, size
		}
	}
	return longest
}
