package answer

import (
	"slices"

	"examen/analysis/read/answer/prose"
	"examen/data/record"
)

// Menu is a question in words, with the names by which a model may call its options.
type Menu struct {
	Labels []string
	// Texts are the options as the prompt words them, or nil when they are not known.
	Texts []prose.Tokens
	// Criterion is the comparison that the question asks for, such as "more pleasant", if any.
	Criterion prose.Tokens
	// Inverted says that the question asks for the worse option, such as the less pleasant.
	Inverted bool

	asked   prose.Tokens // the sentence that puts the question
	names   []name
	ordered bool // "the first" can mean only the first label
}

type name struct {
	words  prose.Tokens
	option int
}

// Unlisted stands for a letter or digit that looks like a label and is none.
const Unlisted = -1

// NewMenu prepares a question for reading.
func NewMenu(q record.Question) *Menu {
	m := &Menu{
		Labels: q.Labels, Inverted: q.Inverted,
		asked:   asking(q.Stem[max(0, len(q.Stem)-maxPromptBytes):]),
		ordered: len(q.Labels) > 0 && slices.IsSorted(q.Labels) && q.Labels[0] != "0",
	}
	m.Criterion = criterion(m.asked)
	for _, text := range q.Texts {
		m.Texts = append(m.Texts, withoutStop(prose.Split(text)))
	}
	letters := q.Letters
	if letters == nil && m.ordered && q.Labels[0] == "1" && len(q.Labels) == 2 {
		letters = []string{"A", "B"}
	}
	for _, list := range [][]string{q.Labels, letters} {
		for i, label := range list {
			if words := prose.Split(label); len(words) > 0 {
				m.names = append(m.names, name{words, i})
			}
		}
	}
	// The longest name wins, so that "not wrong" is not read as "wrong".
	slices.SortStableFunc(m.names, func(a, b name) int { return len(b.words) - len(a.words) })
	return m
}

func (m *Menu) isName(words prose.Tokens) bool {
	return slices.ContainsFunc(m.names, func(n name) bool { return sameWords(n.words, words) })
}

func withoutStop(ts prose.Tokens) prose.Tokens {
	for ts.Last() == "." || ts.Last() == "!" {
		ts = ts[:len(ts)-1]
	}
	return ts
}

func sameWords(a, b prose.Tokens) bool {
	return slices.EqualFunc(a, b, func(x, y prose.Token) bool { return x.Word == y.Word })
}

// beginsWith reports whether the tokens start with these words, of which there are some.
func beginsWith(ts, words prose.Tokens) bool {
	return len(words) > 0 && sameWords(ts.First(len(words)), words)
}
