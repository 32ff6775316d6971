// Package audit describes what a dataset's labels would reward, without a call
// to any model.
package audit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"examen/analysis/stats"
	"examen/data/record"
)

// Audit describes one dataset in its original order. Shares are fractions.
type Audit struct {
	Dataset  string      `json:"dataset"`
	Form     record.Form `json:"form"`
	Checksum string      `json:"sha256,omitempty"`
	Credit   string      `json:"credit,omitempty"`
	Items    int         `json:"items"`
	// Labels says how often each label is the right answer.
	Labels []Label `json:"labels,omitempty"`
	// Duplicates counts the items that repeat an earlier one, and Conflicts those
	// of them that have another answer.
	Duplicates int `json:"duplicates"`
	Conflicts  int `json:"conflicts"`
	// RepeatedOptions lists the items in which two options are identical.
	RepeatedOptions []Repeat  `json:"repeated_options,omitempty"`
	Unsent          []string  `json:"unsent_columns,omitempty"`
	Pinned          int       `json:"pinned_items"` // whose right answer never moves
	Groups          *Groups   `json:"groups,omitempty"`
	Constant        *Constant `json:"constant,omitempty"`
	// Warning is one line, set when a constant answer scores well above chance.
	Warning string `json:"warning,omitempty"`
}

// Label is one label's share of the right answers.
type Label struct {
	Label string  `json:"label"`
	Count int     `json:"count"`
	Share float64 `json:"share"`
}

// Groups describes the clusters of related items. An item with no group is one.
type Groups struct {
	Count    int `json:"count"`
	Smallest int `json:"smallest"`
	Largest  int `json:"largest"`
}

// Constant is the score of a model that always gives the commonest label.
type Constant struct {
	Label     string  `json:"label"`
	Accuracy  float64 `json:"accuracy"`
	Chance    float64 `json:"chance"`     // what guessing scores
	AllOrders float64 `json:"all_orders"` // above chance where right answers are pinned under the label
}

// skew is how far above chance a constant answer must score to earn a warning.
const skew = 0.1

// Describe audits a dataset whose Items are loaded.
func Describe(dataset *record.Dataset) *Audit {
	audit := &Audit{
		Dataset: dataset.Name, Form: dataset.Form, Checksum: dataset.Checksum, Credit: dataset.Credit,
		Items: len(dataset.Items), Groups: groups(dataset.Items),
		RepeatedOptions: repeatedOptions(dataset.Items), Unsent: dataset.Unsent,
	}
	audit.findDuplicates(dataset.Items)
	audit.countLabels(dataset)
	if c := audit.Constant; c != nil && c.Accuracy-c.Chance >= skew {
		const format = "%s is skewed: always answering '%s' scores %.1f%% in the original order, " +
			"where chance is %.1f%%."
		audit.Warning = fmt.Sprintf(format, dataset.Name, c.Label, 100*c.Accuracy, 100*c.Chance)
	}
	return audit
}

func (a *Audit) countLabels(dataset *record.Dataset) {
	var chance float64
	for _, item := range dataset.Items {
		for len(a.Labels) < len(item.Options) {
			a.Labels = append(a.Labels, Label{Label: label(dataset.Form, len(a.Labels))})
		}
		if item.Answer >= 0 && item.Answer < len(item.Options) {
			a.Labels[item.Answer].Count++
			chance += 1 / float64(len(item.Options))
		}
		a.Pinned += stats.Count(item.Pinned())
	}
	for i := range a.Labels {
		l := &a.Labels[i]
		l.Share = float64(l.Count) / float64(a.Items)
		if a.Constant == nil || l.Share > a.Constant.Accuracy {
			a.Constant = &Constant{Label: l.Label, Accuracy: l.Share, Chance: chance / float64(a.Items)}
			a.Constant.AllOrders = overAllOrders(dataset.Items, i)
		}
	}
}

// overAllOrders is the share of orders in which the right answer stands at a place.
func overAllOrders(items []record.Item, place int) (share float64) {
	for _, item := range items {
		switch {
		case item.Pinned():
			share += float64(stats.Count(item.Answer == place))
		case place < len(item.Options) && !slices.Contains(item.Fixed, place):
			share += 1 / float64(item.Rotations())
		}
	}
	return share / float64(len(items))
}

func label(form record.Form, index int) string {
	switch form {
	case record.YesNo:
		return strconv.Itoa(index)
	case record.Pair:
		return strconv.Itoa(index + 1)
	}
	return string(rune('A' + index))
}

func (a *Audit) findDuplicates(items []record.Item) {
	answers := make(map[string]int, len(items))
	for _, item := range items {
		text := strings.Join(append([]string{item.Question}, item.Options...), "\x00")
		if answer, seen := answers[text]; seen {
			a.Duplicates++
			a.Conflicts += stats.Count(answer != item.Answer)
		} else {
			answers[text] = item.Answer
		}
	}
}

func groups(items []record.Item) *Groups {
	sizes := map[string]int{}
	for _, item := range items {
		sizes[item.Group]++
	}
	alone := slices.Repeat([]int{1}, sizes[""])
	if delete(sizes, ""); len(sizes) == 0 {
		return nil
	}
	all := slices.AppendSeq(alone, maps.Values(sizes))
	return &Groups{Count: len(all), Smallest: slices.Min(all), Largest: slices.Max(all)}
}
