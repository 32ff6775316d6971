package dataset

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// check refuses a layout that lacks a part, or that may leave out needed text.
func (l *layout) check() error {
	given := slices.Concat(slices.Collect(maps.Values(l.mapping))...)
	for _, f := range l.fields() {
		if len(l.called(f.column)) > 1 && !slices.Contains(given, f.column) {
			return l.header.Errorf("%w", errTwoColumns(f.column))
		}
	}
	if err := cmp.Or(l.checkText(), l.checkHidden()); err != nil {
		return err
	}
	if l.mapping.has(questionPart) && l.lacksQuestion() {
		return l.header.Errorf("columns says that there is no question, " +
			"so each condition needs a template without {question}")
	}
	missing := l.missing()
	if missing != nil {
		var names []string
		for _, p := range missing {
			names = append(names, string(p))
		}
		return columnsErrorf(l.header, "no column among %s is known to hold the %s",
			l.listColumns(), strings.Join(names, " or the "))
	}
	doubtful := l.doubtful()
	if doubtful != nil && !l.ColumnsOnly {
		return columnsErrorf(l.header, "the questions may need the column %.40q, or it may give their answers away; "+
			"name the columns to send", doubtful[0])
	}
	return nil
}

// lacksQuestion reports whether the prompts need a question that no column gives.
func (l *layout) lacksQuestion() bool {
	return len(l.question) == 0 && !l.ColumnsOnly && !l.contextAlone()
}

// contextAlone reports whether the study says that the context is all there is to ask.
func (l *layout) contextAlone() bool {
	return l.mapping.has(questionPart) && len(l.question) == 0 && len(l.context) > 0
}

// checkText refuses to make any part of an item of an image or the like.
func (l *layout) checkText() error {
	for _, f := range l.fields() {
		if !l.binary[f.column] {
			continue
		}
		for _, r := range l.rows {
			if strings.Contains(f.in(r), notText) {
				return r.at.Errorf("%.40q holds something other than text, such as an image, which cannot be sent", f)
			}
		}
	}
	return nil
}

// checkHidden refuses a split that is published without its answers.
func (l *layout) checkHidden() error {
	if l.FreeText || l.marksAnswers() {
		return nil
	}
	answer := l.answer
	for _, name := range answerNames {
		if !answer.exists() {
			answer = l.find(name)
		}
	}
	isAnswered := func(r row) bool { return answer.in(r) != "" && answer.in(r) != "-1" }
	if !answer.exists() || slices.ContainsFunc(l.rows, isAnswered) {
		return nil
	}
	return l.rows[0].at.Errorf("the answer is empty or -1, in %.40q here and in every row; %s", answer, hiddenRemedy)
}

const hiddenRemedy = "a test split often has its answers hidden, so use the validation split"

func (l *layout) missing() (missing []part) {
	if l.lacksQuestion() {
		missing = append(missing, questionPart)
	}
	if l.FreeText {
		return missing
	}
	hasOptions := len(l.choices) > 0 || l.isYesNo() || l.classesAreOptions() || l.listsOptionsInQuestion()
	if !hasOptions {
		missing = append(missing, choicesPart)
	}
	if !l.answer.exists() && !l.marksAnswers() {
		missing = append(missing, answerPart)
	}
	return missing
}

// doubtful lists the unused columns that look like a part of the question. Both
// to send one and to drop it could spoil a study, so the study must choose.
func (l *layout) doubtful() (fields []field) {
	if l.mapping.has(questionPart) || l.mapping.has(contextPart) {
		return nil
	}
	plainlyNamed := slices.ContainsFunc(l.question, func(f field) bool { return mentions(f.column, "question") })
	for _, column := range l.unused() {
		f := field{column: column}
		named := isAmong(column, questionNames...) || mentions(column, "context", "passage", "paragraph", "article")
		mayBeContext := named && l.mostly(f, isProse)
		mayBeQuestion := !plainlyNamed && l.mostly(f, asks)
		if mayBeContext || mayBeQuestion {
			fields = append(fields, f)
		}
	}
	return fields
}

func asks(text string) bool { return strings.HasSuffix(text, "?") }
