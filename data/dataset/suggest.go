package dataset

import (
	"errors"
	"fmt"
	"slices"

	"examen/data/internal/loosejson"
)

// columnsError is a refusal that a line of `columns:` may cure.
type columnsError struct {
	error
	wrongAnswer bool // the column that was taken for the answer is something else
}

const inStudy = " to the dataset in the study"

func columnsErrorf(at loosejson.Place, format string, args ...any) error {
	return &columnsError{error: at.Errorf(format, args...)}
}

// suggest adds to a refusal the line of `columns:` that would load the file. A
// line is a guess, so it is offered and never used, and only once it has loaded
// the file's first rows.
func (l *layout) suggest(fault *columnsError) error {
	const mostTrials = 200
	sample := *l.table
	sample.rows = l.sample()
	trials := 0
	for m := range l.guesses(fault.wrongAnswer) {
		trial, err := newLayout(&sample, l.Options, m)
		if err == nil {
			_, err = trial.items()
		}
		if err == nil || errors.Is(err, errAmbiguous) {
			return fmt.Errorf("%w; add `%s`%s, if that is how the file is laid out", fault.error, m, inStudy)
		}
		trials++
		if trials == mostTrials {
			break
		}
	}
	return fmt.Errorf("%w%s", fault.error, l.advice())
}

// advice is what can be said when no guess loads the file.
func (l *layout) advice() string {
	missing := l.missing()
	switch {
	case missing == nil:
		return ""
	case slices.Equal(missing, []part{choicesPart}) && l.answersYesOrNo():
		return "; if these are questions of yes or no, add `answers: " + yesNoForm + "`" + inStudy
	case slices.Equal(missing, []part{answerPart}):
		return "; " + hiddenRemedy + ", or else add `columns: {answer: NAME}`" + inStudy
	}
	m := mapping{}
	for _, p := range missing {
		m[p] = []string{"NAME"}
	}
	if m.has(choicesPart) {
		m[choicesPart] = []string{"NAME", "NAME"}
	}
	advice := fmt.Sprintf("; rename the columns, or add `%s`%s", m, inStudy)
	mayLackHeader := len(missing) == 3 && l.header.Unit == "row"
	if mayLackHeader {
		advice += " (a file with no header must hold only rows of a question, its options and a letter)"
	}
	return advice
}
