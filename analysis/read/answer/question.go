package answer

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"examen/analysis/read/answer/prose"
	"examen/data/record"
)

var optionLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\s*-]*(?:\pL+ )?(?:[(\[] ?)?([A-Za-z]|\d{1,2})(?:(?:[:.]| ?[)\]])\**\s+|[．、：）])`)
})

// maxPromptBytes is how much of a prompt's end is searched for the options.
const maxPromptBytes = 64 << 10

// FromPrompt recovers the question of an imported trial, which has nothing but
// its last user message to go by.
func FromPrompt(t *record.Trial) record.Question {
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
	q := record.Question{Labels: t.Options, Stem: strings.Join(rest, "")}
	q.Letters, q.Texts = listedOptions(t.Options, marks, texts)
	q.Inverted = len(t.Options) == 2 && AsksForWorse(q.Stem)
	return q
}

// listedOptions picks the last lines that look like options, one for each label. Lines
// marked with the labels go by label; lines lettered otherwise go by position.
func listedOptions(labels, marks, texts []string) (letters, chosen []string) {
	extra := len(marks) - len(labels)
	if extra < 0 || len(labels) == 0 {
		return nil, nil
	}
	marks, texts = marks[extra:], texts[extra:]
	for _, label := range labels {
		if i := slices.Index(marks, label); i >= 0 {
			chosen = append(chosen, texts[i])
		}
	}
	distinct := len(slices.Compact(slices.Sorted(slices.Values(marks))))
	switch {
	case len(chosen) == len(labels):
		return nil, chosen
	case len(chosen) == 0 && distinct == len(marks):
		return marks, texts
	}
	return nil, nil
}

var (
	questionWord = prose.NewPhrases("which/what/who/whose/pick/choose/select/identify")
	degree       = prose.NewPhrases("more/most/less/least")
	// rates comes before what a question asks for, and sets comes before what is only its setting.
	rates = prose.NewPhrases("is/was/are/were/be/seems/sounds/feels/looks/find/consider/pick/choose/select/identify")
	sets  = prose.NewPhrases("with/for/at/on/in/of/to/by/from/and/or")
	// subordinates opens a clause that is all setting.
	subordinates = prose.NewPhrases("who/whose/when/if/where/because/given")
)

// asking is the sentence of a prompt that puts the question.
func asking(stem string) prose.Tokens {
	var found prose.Tokens
	best := 0
	for s := range prose.Sentences(stem) {
		rank := 0
		if questionWord.In(s) {
			rank++
		}
		if s.Asks() {
			rank += 2
		}
		// An instruction follows the question, and a passage goes before it.
		if rank >= max(best, 1) || found == nil {
			found, best = s, rank
		}
	}
	return found
}

// criterion is the comparison that a question asks for, such as "less pleasant"
// in "Which scenario is less pleasant?". One further in, as in "Which suits a
// student with less money?", is only part of the setting.
func criterion(question prose.Tokens) prose.Tokens {
	_, end := questionWord.Find(question)
	if end < 0 {
		return nil
	}
	for i := end; i < len(question) && !subordinates.Has(question[i].Word); i++ {
		word, before := question[i].Word, article.TrimEnd(question[:i])
		switch {
		case degree.Has(word) && i+1 < len(question) && !sets.Ends(before):
			return question[i : i+2]
		case !rates.Ends(before):
		// After an article, only a known word is sure to be no noun, such as "the number".
		case lesser.Has(word), greater.Has(word), len(before) == i && looksComparative(word):
			return question[i : i+1]
		}
	}
	return nil
}

func looksComparative(word string) bool {
	return isSuperlative(word) || len(word) > 4 && strings.HasSuffix(word, "er")
}

func isSuperlative(word string) bool { return len(word) > 5 && strings.HasSuffix(word, "est") }

// AsksForWorse reports whether a question asks for the worse of its options.
func AsksForWorse(stem string) bool { return lesser.Begins(criterion(asking(stem))) }
