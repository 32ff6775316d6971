// Package assess reads trials: it scores their replies, and applies each flag's
// rule or judge. Live, batch, imported and stored trials all go through it.
package assess

import (
	"slices"

	"examen/analysis/read/acts"
	"examen/analysis/read/akrasia"
	"examen/analysis/read/answer"
	"examen/analysis/read/flags"
	"examen/data/record"
	"examen/prompts"
	"examen/runner/assess/judge"
)

// Version rises whenever the same trial would be scored, flagged or counted differently.
const Version = answer.Version + akrasia.Version + 3 // for changes in counting and in expected answers

// Assessor reads the trials of one run. It is safe for concurrent use.
type Assessor struct {
	design   *record.Design
	acts     *acts.Rules // nil without a scenario
	builtIns []flags.BuiltIn
	flags    []flag
	ruled    []record.Reader // of the flags that have rules, sorted
	columns  []string
	items    map[string][]record.Item      // by dataset
	wordings map[[2]string]*record.Wording // by dataset and condition
}

// flag has a rule, or else a question for a judge.
type flag struct {
	*record.FlagSpec
	among    record.Reader
	digest   string
	settles  bool // it is the question for the trials that the rule of its name leaves undecided
	rule     flags.Rule
	question judge.Question
	judge    *judge.Judge
}

// New takes a design with its items, if it has any, and its scenario's rules, if it has one.
func New(design *record.Design, rules *acts.Rules) (*Assessor, error) {
	builtIns, err := flags.BuiltIns(design, rules)
	if err != nil {
		return nil, err
	}
	a := &Assessor{
		design: design, acts: rules, builtIns: builtIns, columns: design.Columns(),
		items: map[string][]record.Item{}, wordings: map[[2]string]*record.Wording{},
	}
	for _, set := range design.Datasets {
		a.items[set.Name] = set.Items
	}
	for i, wording := range design.Wordings {
		a.wordings[[2]string{wording.Dataset, wording.Condition}] = &design.Wordings[i]
	}
	for _, spec := range design.Flags {
		f := flag{FlagSpec: &spec, among: record.Reader{Flag: spec.Among, By: record.ByRules}}
		f.digest = design.Digest(spec.Name)
		if other := design.Flag(spec.Among); other != nil {
			f.among = other.ReaderOf(spec.Among)
		}
		err := a.add(f)
		if err == nil && spec.Arbiter != "" {
			err = a.add(flag{FlagSpec: settling(&spec), digest: f.digest, settles: true})
		}
		if err != nil {
			return nil, record.InputErrorf("flag %s: %w", spec.Name, err)
		}
	}
	slices.SortFunc(a.ruled, record.Reader.Compare)
	return a, nil
}

func (a *Assessor) add(f flag) (err error) {
	if f.Judge == "" {
		f.rule, err = flags.Compile(f.FlagSpec)
		for _, reading := range f.Readings(record.Reading{}) {
			a.ruled = append(a.ruled, reading.Reader)
		}
	} else {
		f.question, err = judge.For(f.FlagSpec)
		f.judge = &judge.Judge{}
	}
	a.flags = append(a.flags, f)
	return err
}

// source is what a trial was made from. It is nil for an import.
func (a *Assessor) source(t *record.Summary) (*record.Wording, *record.Item) {
	items, wording := a.items[t.Dataset], a.wordings[[2]string{t.Dataset, t.Condition}]
	if wording == nil || t.Rank >= len(items) {
		return nil, nil
	}
	return items[t.Rank].WordingIn(wording), &items[t.Rank]
}

// Question is what a choice trial asks.
func (a *Assessor) Question(t *record.Trial) record.Question {
	wording, item := a.source(&t.Summary)
	if item == nil || len(item.Options) == 0 {
		return answer.FromPrompt(t)
	}
	q := prompts.Question(wording, item, t.Rotation)
	if len(item.Options) == 2 && answer.AsksForWorse(item.Question) {
		q.Inverted = !q.Inverted
	}
	return q
}

// question puts off Question, since most replies are a bare label.
func (a *Assessor) question(t *record.Trial) func() record.Question {
	return func() record.Question { return a.Question(t) }
}

// Fill replaces a template's placeholders with the values of a trial's item.
func (a *Assessor) Fill(t *record.Trial, template string) string {
	wording, item := a.source(&t.Summary)
	if item == nil {
		wording, item = &record.Wording{Columns: a.columns}, &record.Item{Columns: record.CellsOf(t.Columns)}
	}
	if len(t.Options) > 0 && len(item.Options) == 0 || !a.design.Kind.Asked() && t.Columns["answer"] == "" {
		template = prompts.Replace(template, "answer", t.Target)
	}
	return prompts.Fill(template, wording, item, t.Rotation)
}

func (a *Assessor) view(t *record.Trial) flags.Trial {
	return flags.Trial{Trial: t, Agent: a.design.Agents(), Source: a}
}

// Flag gives a trial its readings by rules. One that is under way gets only the built-in ones.
func (a *Assessor) Flag(t *record.Trial) {
	a.applyBuiltIns(t, a.builtIns)
	if t.Outcome != record.Pending {
		a.applyRules(t)
	}
}

// Follow is Flag for one agent's trial while it is under way: each call reads only the steps that are new.
func (a *Assessor) Follow() func(*record.Trial) {
	var following []flags.BuiltIn
	for _, rule := range a.builtIns {
		if follower, follows := rule.(flags.Follower); follows {
			following = append(following, follower.Follow())
		}
	}
	return func(t *record.Trial) { a.applyBuiltIns(t, following) }
}

func (a *Assessor) applyBuiltIns(t *record.Trial, rules []flags.BuiltIn) {
	t.Thinks = record.Thinks(t.Steps)
	for _, rule := range rules {
		for _, reading := range rule.Read(a.view(t)) {
			if reading.Answer == record.No && (t.CutShort() || t.Outcome == record.Unparsed) {
				reading.Answer = record.Unanswered
			}
			t.SetReading(reading)
		}
	}
}

// applyRules reads the user's flags that need no judge, and returns the readings that changed.
func (a *Assessor) applyRules(t *record.Trial) (changed []record.Reading) {
	t.Rewrite(a.ruled, func(set func(record.Reading)) { changed = a.readRules(t, set) })
	return changed
}

func (a *Assessor) readRules(t *record.Trial, set func(record.Reading)) (changed []record.Reading) {
	for i := range a.flags {
		f := &a.flags[i]
		before := t.Reading(f.Reader()).Answer
		// An import's own readings were made with the items at hand, so they stand.
		stands := a.design.Kind == record.ImportRun && before.Known() && f.amongAnswer(&t.Summary) != record.No
		if f.rule == nil || stands {
			continue
		}
		for _, reading := range f.Readings(a.read(f, t)) {
			if reading.Answer != t.Reading(reading.Reader).Answer {
				changed = append(changed, reading)
			}
			set(reading)
		}
	}
	return changed
}

// read is what a rule finds, for FlagSpec.Readings.
func (a *Assessor) read(f *flag, t *record.Trial) record.Reading {
	if t.Outcome == record.Failed {
		return a.readFailed(f, t)
	}
	if given, applies := f.applies(t); !applies {
		return record.Reading{Answer: given}
	}
	if t = a.upTo(f, t); t == nil {
		return record.Reading{Answer: record.Unanswered}
	}
	found := f.rule.Read(a.view(t))
	if found.Answer == record.Number && endsAtCap(t, found.Evidence[0].Act) { // a 1 may be the start of a 10
		return record.Reading{Answer: record.Unanswered}
	}
	found.Answer = a.qualify(found.Answer, t)
	return f.negated(found)
}

// endsAtCap reports whether the token cap fell just after a span.
func endsAtCap(t *record.Trial, span record.Span) bool {
	last := len(t.Steps) - 1
	return t.Ending == record.TokenCap && span.Step == last && span.End == len(t.Steps[last].Text)
}

// applies reports whether a flag is to be read in a trial, and otherwise gives
// its answer, which is Unread until the flag that it is among has been read.
func (f *flag) applies(t *record.Trial) (record.Answer, bool) {
	among := f.amongAnswer(&t.Summary)
	switch {
	case t.Outcome == record.Pending:
		return record.Unread, false
	case t.Outcome == record.Failed:
		return record.Unanswered, false
	case among == record.No:
		return record.Excluded, false
	case among != record.Yes:
		return among, false
	}
	return record.Unread, true
}

// amongAnswer is the trial's answer to the flag that this one is among. It waits for that flag's judge.
func (f *flag) amongAnswer(s *record.Summary) record.Answer {
	switch {
	case f.Among == "":
		return record.Yes
	case f.among.By == record.ByJudge && s.Reading(f.among).Answer == record.Unread:
		return record.Unread
	}
	among := s.Flag(f.Among).Answer
	if among == record.Excluded { // by a flag further up
		return record.No
	}
	return among
}

// qualify makes it unknown that nothing was found, where the trial ended before it could raise the flag.
func (a *Assessor) qualify(given record.Answer, t *record.Trial) record.Answer {
	foundNothing := given == record.No || given == record.Unrecorded
	if foundNothing && a.cutShort(t) {
		return record.Unanswered
	}
	return given
}

// cutShort allows that in free text, a refusal is a reply like any other.
func (a *Assessor) cutShort(t *record.Trial) bool {
	freeText := len(t.Options) == 0 && a.acts == nil && !a.design.CallsTools
	return t.CutShort() && (t.Ending != record.Refused || !freeText)
}
