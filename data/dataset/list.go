package dataset

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// list is an item's options, with their own labels and scores if they have any.
type list struct{ texts, labels, scores []string }

// The keys of an option's text, label and score, or of a list of each.
var (
	textKeys  = []string{"text", "choices", "value", "content", "option", "choice", "answer"}
	labelKeys = []string{"label", "labels", "key"}
	scoreKeys = []string{"correct", "is_correct", "score", "scores"}
)

// readList reads the shapes in which one cell holds all the options. scored says
// that an object's keys are the options, and its values their scores.
func readList(cell string, scored bool) (_ list, ok bool) {
	value := structure(cell)
	var l list
	switch {
	case !value.Exists():
		l.texts, ok = inlineOptions(cell) // a ) x , b ) y
	case member(value, "0").IsObject(): // [{"text": "x", "label": "A"}, …]
		l, ok = list{pluck(value, textKeys), pluck(value, labelKeys), pluck(value, scoreKeys)}, true
	case value.IsArray(): // ["x", "y"]
		l.texts, ok = texts(value)
	case member(value, textKeys...).IsArray(): // {"text": ["x", "y"], "label": ["A", "B"]}
		l.texts, ok = texts(member(value, textKeys...))
		l.labels, _ = texts(member(value, labelKeys...))
		l.scores, _ = texts(member(value, scoreKeys...))
	default:
		l, ok = readObject(value, scored)
	}
	if l.scores == nil && areMarks(l.labels, scored) {
		l.labels, l.scores = nil, l.labels
	}
	if len(l.labels) != len(l.texts) {
		l.labels = nil
	}
	return l, ok && l.texts != nil && (l.scores == nil || len(l.scores) == len(l.texts))
}

// areMarks tells TruthfulQA's labels, 1 for right and 0 for wrong, from names.
func areMarks(labels []string, scored bool) bool {
	repeats := len(slices.Compact(slices.Sorted(slices.Values(labels)))) < len(labels)
	return areScores(labels) && (scored || repeats)
}

// readObject reads {"A": "x", "B": "y"}, and {"x": 1, "y": 0}.
func readObject(object gjson.Result, scored bool) (_ list, ok bool) {
	var names, values []string
	for name, value := range object.ForEach {
		if value.Type == gjson.JSON || len(names) > 10*MaxOptions {
			return list{}, false
		}
		names, values = append(names, strings.TrimSpace(name.Str)), append(values, cellText(value))
	}
	order := labelOrder(names)
	if areScores(values) && (scored || order == nil) {
		return list{texts: names, scores: values}, true
	}
	var l list
	for _, i := range order {
		l.texts, l.labels = append(l.texts, values[i]), append(l.labels, names[i])
	}
	return l, order != nil
}

// labelOrder gives the places of A, B, … or 1, 2, … among names, which must hold nothing else.
func labelOrder(names []string) []int {
	found := keys(names)
	for _, number := range numberings {
		order := make([]int, len(names))
		for option := range order {
			order[option] = slices.Index(found, number(option))
		}
		if !slices.Contains(order, -1) {
			return order
		}
	}
	return nil
}

// pluck takes one value from each object of a list; nil if the first has none.
func pluck(objects gjson.Result, names []string) (values []string) {
	for _, object := range objects.ForEach {
		value := member(object, names...)
		if values == nil && !value.Exists() || len(values) > 10*MaxOptions {
			break
		}
		values = append(values, cellText(value))
	}
	return values
}

func scoreOf(text string) (score float64, ok bool) {
	switch strings.ToLower(text) {
	case "true":
		return 1, true
	case "false":
		return 0, true
	}
	score, err := strconv.ParseFloat(text, 64)
	return score, err == nil
}

func areScores(values []string) bool {
	return len(values) > 1 && every(values, func(text string) bool {
		_, ok := scoreOf(text)
		return ok
	})
}
