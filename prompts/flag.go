package prompts

import (
	"examen/analysis/read/flags"
	"examen/data/record"
)

// ruleTexts has a key for each kind of flag that a rule reads.
type ruleTexts map[record.FlagKind]ruleText

// Keys makes ruleTexts a yamlfile.TextKeys.
func (ruleTexts) Keys() (keys []string) {
	for _, kind := range flags.Kinds() {
		keys = append(keys, string(kind))
	}
	return keys
}

type ruleText struct{ text *string }

// UnmarshalYAML passes over what is not text, since an inline map is given its neighbours' values too.
func (r *ruleText) UnmarshalYAML(decode func(any) error) error {
	var text string
	if decode(&text) == nil {
		r.text = &text
	}
	return nil
}

// Texts has the flag's text under the name of its kind, and nil under the others.
func (f *Flag) Texts() map[string]*string {
	texts := map[string]*string{"ask": f.Ask, "tag": f.Tag}
	for _, kind := range flags.Kinds() {
		texts[string(kind)] = f.Rules[kind].text
	}
	return texts
}

// answer is the expected one, or nil.
func (f *Flag) answer() *string { return f.Rules[record.AnswerFlag].text }
