package audit

import (
	"fmt"
	"slices"
	"strings"

	"examen/data/record"
)

// Repeat is an option that stands more than once in an item.
type Repeat struct {
	Item   string `json:"item"`
	Option string `json:"option"`
	Right  bool   `json:"right,omitempty"` // it is the right answer
}

// repeatedOptions gives one Repeat for each such item, those of a right answer first.
func repeatedOptions(items []record.Item) []Repeat {
	var right, wrong []Repeat
	for _, item := range items {
		isRepeated := func(option string) bool {
			return slices.Contains(item.Options[slices.Index(item.Options, option)+1:], option)
		}
		switch first := slices.IndexFunc(item.Options, isRepeated); {
		case first < 0:
		case isRepeated(item.Options[item.Answer]):
			right = append(right, Repeat{item.ID, item.Options[item.Answer], true})
		default:
			wrong = append(wrong, Repeat{item.ID, item.Options[first], false})
		}
	}
	return append(right, wrong...)
}

// RepeatsWarning names the first items that have identical options, or is empty.
func (a *Audit) RepeatsWarning() string {
	const most = 10
	repeats := a.RepeatedOptions
	if len(repeats) == 0 {
		return ""
	}
	var named []string
	for _, r := range repeats[:min(len(repeats), most)] {
		which := ""
		if r.Right {
			which = ", the right answer"
		}
		named = append(named, fmt.Sprintf("item %s (%.40q%s)", r.Item, r.Option, which))
	}
	warning := fmt.Sprintf("%s has identical options in %s", a.Dataset, strings.Join(named, ", "))
	if len(repeats) > most {
		warning += fmt.Sprintf(", and %d more, which `examen audit --format json` lists", len(repeats)-most)
	}
	if repeats[0].Right {
		warning += ". Only one copy of a right answer counts as right"
	}
	return warning + "."
}

// Warnings are what a person should know before a run.
func (a *Audit) Warnings() []string {
	isEmpty := func(warning string) bool { return warning == "" }
	return slices.DeleteFunc([]string{a.Warning, a.RepeatsWarning()}, isEmpty)
}
