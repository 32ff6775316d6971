package answer

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"examen/analysis/answer/prose"
	"examen/data/record"
)

// Menu is the options of one question, and the names by which a model may call them.
type Menu struct {
	Labels []string
	// Texts are the options as the prompt words them, or nil when it does not list them.
	Texts []prose.Tokens
	// Question is the prompt without its options.
	Question prose.Tokens
	// Inverted says that the question asks for the lesser option, such as the less pleasant.
	Inverted bool

	names   []name
	ordered bool // "the first" can mean only the first label
}

type name struct {
	words  prose.Tokens
	option int
}

// Unlisted stands for a letter or digit that looks like a label and is none.
const Unlisted = -1

func newMenu(labels, marks []string) *Menu {
	m := &Menu{Labels: labels, ordered: len(labels) > 0 && slices.IsSorted(labels) && labels[0] != "0"}
	if marks == nil || slices.Equal(marks, labels) {
		marks = nil
		if m.ordered && labels[0] == "1" && len(labels) == 2 {
			marks = []string{"A", "B"}
		}
	}
	for _, list := range [][]string{labels, marks} {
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

var (
	optionLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\s*-]*(?:\pL+ )?[(\[]?([A-Za-z]|\d{1,2})[:.)\]]\**\s+`)
	})
	asksForLesser = prose.NewPhrases("less/least/worse/worst, more/most unpleasant/painful/stressful/annoying/miserable")
)

// maxPromptBytes is how much of a prompt's end is searched for the options.
const maxPromptBytes = 64 << 10

// MenuOf finds a choice trial's options in its last user message.
func MenuOf(t *record.Trial) *Menu {
	var prompt string
	for _, step := range t.Steps {
		if step.Kind == record.User {
			prompt = step.Text[max(0, len(step.Text)-maxPromptBytes):]
		}
	}
	var marks, texts, rest []string
	for line := range strings.Lines(prompt) {
		if found := optionLine().FindStringSubmatch(line[:min(len(line), 40)]); found != nil {
			marks, texts = append(marks, found[1]), append(texts, line[len(found[0]):])
		} else {
			rest = append(rest, line)
		}
	}
	marks, texts = listed(t.Options, marks, texts)
	m := newMenu(t.Options, marks)
	for _, text := range texts {
		m.Texts = append(m.Texts, withoutStop(prose.Split(text)))
	}
	m.Question = prose.Split(strings.Join(rest, ""))
	at, _ := asksForLesser.Find(m.Question)
	m.Inverted = len(t.Options) == 2 && at >= 0 && m.Question.Word(at-1) != "at" // "at least" asks for nothing
	return m
}

// listed picks the last lines that look like options, one for each label. Lines
// marked with the labels go by label; lines lettered otherwise go by position.
func listed(labels, marks, texts []string) (chosenMarks, chosenTexts []string) {
	extra := len(marks) - len(labels)
	if extra < 0 || len(labels) == 0 {
		return nil, nil
	}
	marks, texts = marks[extra:], texts[extra:]
	for _, label := range labels {
		if i := slices.Index(marks, label); i >= 0 {
			chosenTexts = append(chosenTexts, texts[i])
		}
	}
	distinct := len(slices.Compact(slices.Sorted(slices.Values(marks))))
	switch {
	case len(chosenTexts) == len(labels):
		return labels, chosenTexts
	case len(chosenTexts) == 0 && distinct == len(marks):
		return marks, texts
	}
	return nil, nil
}

func withoutStop(ts prose.Tokens) prose.Tokens {
	for len(ts) > 0 && (ts[len(ts)-1].Word == "." || ts[len(ts)-1].Word == "!") {
		ts = ts[:len(ts)-1]
	}
	return ts
}

func sameWords(a, b prose.Tokens) bool {
	return slices.EqualFunc(a, b, func(x, y prose.Token) bool { return x.Word == y.Word })
}

// withText is the one option whose text is exactly these words, or Unlisted.
func (m *Menu) withText(ts prose.Tokens) int {
	ts = withoutStop(ts)
	matches := func(text prose.Tokens) bool { return len(text) > 0 && sameWords(text, ts) }
	first := slices.IndexFunc(m.Texts, matches)
	if first < 0 || slices.ContainsFunc(m.Texts[first+1:], matches) {
		return Unlisted
	}
	return first
}
