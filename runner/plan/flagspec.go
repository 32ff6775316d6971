package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"examen/analysis/read/flags"
	"examen/data/record"
	"examen/data/yamlfile"
	"examen/prompts"
	"examen/runner/assess/judge"
)

// FlagKinds lists the ways to define a flag, as a study's keys name them.
func FlagKinds() (names []string) {
	for _, kind := range slices.Concat(flags.Kinds(), judge.Kinds()) {
		names = append(names, string(kind))
	}
	return names
}

// specError says which key of a flag's definition is at fault.
type specError struct {
	key string
	error
}

// addStudyFlags gives a design the study's flags and its outcome. ofActs are its scenario's flags.
func addStudyFlags(study *prompts.Study, design *record.Design, ofActs []string) error {
	known := append([]string{record.Akrasia}, ofActs...)
	if design.Agents() {
		known = append(known, record.Suspect)
	}
	for _, name := range ofActs {
		design.HideCount(name)
	}
	for _, check := range design.Flags {
		known = append(known, check.Name)
	}
	for i, written := range study.Flags {
		spec, fault := parseSpec(written)
		taken := slices.Contains(known, spec.Name) || design.Flag(spec.Name) != nil
		if fault == nil && taken {
			fault = &specError{"name", fmt.Errorf("there is a flag %q already", spec.Name)}
		}
		if fault == nil {
			fault = checkSpec(&spec, design, known)
		}
		if fault != nil {
			return study.Errorf(fmt.Sprintf("flags[%d].%s", i, fault.key), "%w", fault.error)
		}
		design.Flags, known = append(design.Flags, spec), append(known, spec.Names()...)
	}
	if design.HasChoices() {
		known = append(known, record.Accuracy)
	} else if design.Outcome == "" && len(design.Flags) > 0 {
		design.Outcome = design.Flags[0].Reader().Flag
	}
	if study.Outcome == "" {
		return nil
	}
	if err := needsClass(design, study.Outcome); err != nil {
		return study.Errorf("outcome", "%w", err)
	}
	known = append(known, record.CountNames...)
	i := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, study.Outcome) })
	if i < 0 {
		return study.Errorf("outcome", "unknown outcome %q%s", study.Outcome, yamlfile.Suggest(study.Outcome, known))
	}
	design.Outcome = known[i]
	return nil
}

// needsClass refuses the name of a flag with classes, unless it says which.
func needsClass(design *record.Design, name string) error {
	flag, _ := record.SplitClass(name)
	spec := design.Flag(flag)
	if spec == nil || len(spec.Classes) == 0 {
		return nil
	}
	if slices.ContainsFunc(spec.Names(), func(class string) bool { return strings.EqualFold(class, name) }) {
		return nil
	}
	return fmt.Errorf("the flag %q has classes; name one of %s", flag, strings.Join(spec.Names(), ", "))
}

func parseSpec(flag prompts.Flag) (record.FlagSpec, *specError) {
	spec := record.FlagSpec{
		Name: flag.Name, In: flag.In, Match: flag.Match, Among: flag.Among, Higher: flag.Higher, Classes: flag.Classes,
		WithSystem: flag.WithSystem, Turn: flag.Turn, Not: flag.Not,
	}
	texts := flag.Texts()
	for _, kind := range slices.Sorted(maps.Keys(texts)) {
		switch {
		case texts[kind] == nil:
		case spec.Kind != "":
			return spec, &specError{kind, fmt.Errorf("a flag has `%s` or `%s`, not both", spec.Kind, kind)}
		default:
			spec.Kind, spec.Text = record.FlagKind(kind), *texts[kind]
		}
	}
	switch {
	case spec.Kind == "":
		return spec, &specError{"name", fmt.Errorf("a flag needs one of %s", strings.Join(FlagKinds(), ", "))}
	case len(flag.Range) == 2:
		spec.Range = &record.Range{Low: flag.Range[0], High: flag.Range[1]}
	case flag.Range != nil:
		return spec, &specError{"range", errors.New("a range is its lowest and its highest number, as in [1, 10]")}
	}
	return spec, nil
}

// checkSpec refuses a flag that could not be read in a design, given the flags that
// come before it. It evens out the case of the spec's choices.
func checkSpec(spec *record.FlagSpec, design *record.Design, earlier []string) *specError {
	spec.In = record.Part(strings.ToLower(string(spec.In)))
	spec.Higher = record.Tone(strings.ToLower(string(spec.Higher)))
	spec.Match = strings.ToLower(spec.Match)
	if err := record.CheckFlagName(spec.Name); err != nil {
		return &specError{"name", err}
	}
	switch {
	case !slices.Contains([]record.Part{"", record.InReply, record.InThinking, record.InCalls}, spec.In):
		return &specError{"in", fmt.Errorf("`in` must be reply, thinking or calls, not %q", spec.In)}
	case spec.In == record.InCalls && !design.Agents() && design.Kind.Asked():
		return &specError{"in", errors.New("only a scenario's agents make calls")}
	case spec.Turn < 0 || spec.Turn > mostTurns(design):
		return &specError{"turn", fmt.Errorf("`turn` counts the user's messages, from 1 to %d", mostTurns(design))}
	case spec.Not && spec.Graded():
		return &specError{"not", errors.New("`not` goes with a yes/no flag")}
	case spec.WithSystem && !judge.Reads(*spec):
		return &specError{"with_system", errors.New("only a question to a judge can show it the system prompt")}
	case !slices.Contains([]record.Tone{"", record.Good, record.Bad}, spec.Higher):
		return &specError{"higher", fmt.Errorf("`higher` must be good or bad, not %q", spec.Higher)}
	}
	if err := checkAmong(spec.Among, design, earlier); err != nil {
		return &specError{"among", err}
	}
	if fault := checkGrades(spec); fault != nil {
		return fault
	}
	if err := checkSpecText(spec, design); err != nil {
		return &specError{string(spec.Kind), err}
	}
	return nil
}

// mostTurns is how many messages the user may send in a trial.
func mostTurns(design *record.Design) (most int) {
	if design.Agents() || design.Kind != record.StudyRun {
		return 10_000
	}
	for _, wording := range design.Wordings {
		most = max(most, 1+len(wording.Then))
	}
	return most
}

func checkAmong(among string, design *record.Design, earlier []string) error {
	other := design.Flag(among)
	isNumber := design.IsCount(among) || other != nil && other.Range != nil
	switch {
	case isNumber:
		return fmt.Errorf("%q is a number, and `among` takes a yes/no flag or a class", among)
	case among == "" || slices.Contains(earlier, among):
		return nil
	}
	unknown := fmt.Errorf("no earlier flag is called %q%s", among, yamlfile.Suggest(among, earlier))
	return cmp.Or(needsClass(design, among), unknown)
}

// checkGrades checks a range or classes, and trims the classes.
func checkGrades(spec *record.FlagSpec) *specError {
	for i, class := range spec.Classes {
		spec.Classes[i] = strings.TrimSpace(class)
	}
	var fault specError
	switch {
	case spec.Range != nil && spec.Classes != nil:
		return &specError{"classes", errors.New("a flag has `range` or `classes`, not both")}
	case spec.Range != nil:
		fault = specError{"range", spec.Range.Check()}
	case spec.Classes != nil:
		fault = specError{"classes", record.CheckClasses(spec.Classes)}
	default:
		return nil
	}
	if spec.Kind != record.PatternFlag && spec.Kind != record.AskFlag {
		fault.error = fmt.Errorf("`%s` goes with `pattern` or `ask`, not with `%s`", fault.key, spec.Kind)
	}
	if fault.error == nil {
		return nil
	}
	return &fault
}

func checkSpecText(spec *record.FlagSpec, design *record.Design) error {
	sets := design.Datasets
	if !design.Kind.Asked() { // its items are not known, but only their columns
		sets = []record.Dataset{{Name: "the import", Columns: design.Columns()}}
	}
	switch {
	case strings.TrimSpace(spec.Text) == "":
		return fmt.Errorf("`%s` is empty", spec.Kind)
	case judge.Reads(*spec) && spec.Match != "":
		return errors.New("`match` goes with `answer`, not with a question")
	case judge.Reads(*spec):
		return prompts.CheckPlaceholders(spec.Text, sets)
	case !flags.HasTemplate(spec.Kind) && prompts.HasPlaceholders(spec.Text, sets):
		return fmt.Errorf("a %s has no placeholders; use `answer` to look for a column's value, "+
			"or write \\{ for a brace", spec.Kind)
	}
	rule, err := flags.Compile(spec)
	if err != nil || !flags.HasTemplate(spec.Kind) {
		return err
	}
	return cmp.Or(prompts.CheckPlaceholders(spec.Text, sets), checkFilled(rule, spec.Text, design))
}

// checkFilled tries a rule's text on each item, so that none fails once it is paid for.
func checkFilled(rule flags.Rule, template string, design *record.Design) error {
	checker, checks := rule.(flags.TextChecker)
	if !checks || !design.Kind.Asked() {
		return nil
	}
	for d, set := range design.Datasets {
		for i := range set.Items {
			if err := checker.CheckText(prompts.Fill(template, &design.Wordings[d], &set.Items[i], 0)); err != nil {
				return fmt.Errorf("item %s of %s: %w", set.Items[i].ID, set.Name, err)
			}
		}
	}
	return nil
}
