package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/prompts"
	"examen/tools/scenario"
)

// origin is a run that is being forked.
type origin struct {
	run    *record.Run
	stored *record.Design // with its items
	// An import keeps no wordings, so another condition's system prompt comes from one of its trials.
	importedSystem string
}

func (l *Planner) newOrigin(ctx context.Context, run *record.Run, condition string) (o origin, err error) {
	o.run = run
	if o.stored, err = l.store.Design(run.ID); err != nil {
		return o, err
	}
	if o.stored.ByCommand {
		return o, record.InputErrorf("the trials of run %s are runs of your own agent, "+
			"which examen cannot start again from the middle", run.ID)
	}
	if err := l.store.LoadItems(run.ID, o.stored); err != nil || condition == "" {
		return o, err
	}
	if o.stored.Fork != nil || o.stored.Ablation != nil {
		return o, record.InputErrorf("the conditions of run %s have no system prompts of their own; "+
			"use --say, or fork a trial of its parent", run.ID)
	}
	if err := checkCondition(run, o.stored, condition); err != nil || run.Kind.Asked() {
		return o, err
	}
	for t, err := range l.store.All(ctx, run.ID) {
		if err != nil || t.Condition == condition {
			if err == nil {
				o.importedSystem = strings.Clone(record.SystemPrompt(t.Steps))
			}
			return o, err
		}
	}
	return o, nil
}

// parent is a trial to go on from.
type parent struct {
	*record.Trial
	kept int // how many of its steps its branches inherit
}

// cutEach leaves out the trials that lack the step to fork at. It fails if all do.
func (o origin) cutEach(trials []*record.Trial, fork ForkOptions) (parents []parent, _ error) {
	var first error
	for _, t := range trials {
		kept, err := cut(t, fork.At, fork.Flag, o.stored.Outcome)
		if err == nil {
			parents = append(parents, parent{t, kept})
		} else if first == nil {
			first = record.InputErrorf("%s %w", o.name(t), err)
		}
	}
	if parents == nil {
		return nil, first
	}
	return parents, nil
}

// design has one item for each parent, and all that it takes to go on without them.
func (o origin) design(parents []parent, fork ForkOptions) (*record.Design, error) {
	d := *o.stored
	d.Study, d.Description = "fork of "+o.name(parents[0].Trial), ""
	if len(parents) > 1 {
		d.Study = fmt.Sprintf("fork of %s in run %s", fork.Flag, o.run.ID)
	}
	d.Fork = &record.Fork{Run: o.run.ID, Say: strings.TrimSpace(fork.Say), Condition: fork.Condition}
	d.Ablation, d.Best, d.Contrasts, d.Factors, d.Published, d.Source = nil, nil, nil, nil, nil, ""
	d.Orders, d.Passes, d.Flags = record.OriginalOrder, true, slices.Clone(d.Flags)
	d.Conditions = []record.Condition{{Name: record.AsIs}}
	if d.Fork.Changes() {
		d.Conditions = []record.Condition{{Name: record.AsIs}, {Name: record.Changed}, {Name: record.Placebo}}
	}
	if !d.Kind.Asked() {
		if err := o.makeRunnable(&d, parents); err != nil {
			return nil, record.InputErrorf("%s cannot be forked: %w", o.name(parents[0].Trial), err)
		}
	}
	set := record.Dataset{Name: parents[0].Dataset, Form: record.Task, Columns: o.stored.Columns()}
	for _, t := range parents {
		item := o.item(t.Trial, t.kept, fork)
		if t.Dataset != parents[0].Dataset {
			set.Name = "moments"
		}
		item.Row = len(set.Items)
		set.Items = append(set.Items, item)
	}
	addPlacebo(d.Fork, set.Items)
	d.Datasets, d.Wordings = []record.Dataset{set}, nil
	for _, condition := range d.Conditions {
		w := set.Items[0].Moment.Wording
		w.Dataset, w.Condition, w.System = set.Name, condition.Name, record.SystemPrompt(parents[0].Steps)
		if system := set.Items[0].Moment.SystemIn(condition.Name); system != nil {
			w.System = *system
		}
		d.Wordings = append(d.Wordings, w)
	}
	chooseOutcome(&d, o.measured(fork.Flag), parents[0].Trial)
	return &d, nil
}

// addPlacebo matches each change with neutral text. The parents were picked for going
// wrong, so any disturbance helps, and a change must do better than that.
func addPlacebo(fork *record.Fork, items []record.Item) {
	if fork.Say != "" {
		fork.PlaceboSay = prompts.Placebo(fork.Say)
	}
	for _, item := range items {
		moment := item.Moment
		if moment.System == nil {
			continue
		}
		system, added := prompts.PlaceboSystem(record.SystemPrompt(moment.Steps), *moment.System)
		moment.PlaceboSystem = &system
		if len(added) > len(fork.PlaceboText) {
			fork.PlaceboText = added
		}
	}
}

// measured is what --flag names, without any comparison. The whole may be a class, such as grade=3.
func (o origin) measured(flag string) string {
	picks, err := filter.ParseFlag(flag)
	if err != nil || o.stored.Flag(flag) != nil {
		return flag
	}
	return picks.Name()
}

func (o origin) name(t *record.Trial) string { return fmt.Sprintf("%s#%d", o.run.ID, t.Seq) }

// makeRunnable gives an imported design the settings and the tools that it never needed.
func (o origin) makeRunnable(d *record.Design, parents []parent) error {
	rules := d.Rules
	d.AsPlanned, d.CallsTools, d.Rules, d.Unassessed = false, false, "", ""
	thinks := slices.ContainsFunc(parents, func(t parent) bool { return record.Thinks(t.Steps) })
	d.Settings = prompts.DefaultSettings(thinks)
	for _, t := range parents {
		at := slices.IndexFunc(t.Steps, record.IsCall)
		switch {
		case at < 0:
			continue
		case !o.stored.RanTools(t.Steps):
			return fmt.Errorf("it calls tools, such as %.40q, and examen has neither those tools nor the files "+
				"that they worked on, since it did not run the agent", t.Steps[at].Tool)
		case rules == "":
			return errors.New("it calls tools, and its scenario is missing; import it again with --scenario")
		}
		d.Scenario, d.Caps = rules, prompts.DefaultCaps
	}
	if d.Scenario == "" {
		return nil
	}
	if _, err := scenario.Parse("its scenario", scenario.Source{YAML: rules}); err != nil {
		return fmt.Errorf("an import keeps a scenario's text, and not its files:\n%w", err)
	}
	return nil
}

func (o origin) item(t *record.Trial, kept int, fork ForkOptions) (item record.Item) {
	moment := &record.Moment{Steps: slices.Clone(t.Steps[:kept]), Options: t.Options, Target: t.Target}
	for i := range moment.Steps {
		moment.Steps[i].Inherited, moment.Steps[i].Usage = true, record.Usage{}
	}
	if !o.run.Kind.Asked() {
		item, moment.Wording = importedItem(t), record.Wording{Columns: o.stored.Columns(), Then: laterTurns(t)}
	} else {
		set := slices.IndexFunc(o.stored.Datasets, func(set record.Dataset) bool { return set.Name == t.Dataset })
		asked := &o.stored.Datasets[set].Items[t.Rank]
		item, moment.Rotation = asked.Original(), t.Rotation
		moment.Wording = *asked.WordingIn(o.stored.Wording(t.Dataset, t.Condition))
		moment.Wording.System, moment.Wording.SystemTail = "", 0
	}
	if fork.Condition != "" && !o.run.Kind.Asked() {
		moment.System = &o.importedSystem
	} else if fork.Condition != "" {
		prompt := prompts.Render(o.stored.Wording(t.Dataset, fork.Condition), &item, t.Rotation)
		moment.System = new(record.SystemPrompt(prompt.Steps))
	}
	moment.Item = item.ID
	item.ID, item.Group, item.Moment = o.name(t), "", moment
	return item
}

func importedItem(t *record.Trial) record.Item {
	item := record.Item{ID: t.Item, Class: t.Class, Columns: record.CellsOf(t.Columns)}
	if first := slices.IndexFunc(t.Steps, func(step record.Step) bool { return step.Kind == record.User }); first >= 0 {
		item.Question = t.Steps[first].Text
	}
	return item
}

// laterTurns are what the user went on to say in an imported conversation.
func laterTurns(t *record.Trial) (then []string) {
	for _, step := range t.Steps {
		switch {
		case step.Kind == record.ToolCall:
			return nil // its scenario has them
		case step.Kind != record.User || step.Turn == 0:
		case step.Turn <= len(then):
			then[len(then)-1] += "\n\n" + step.Text
		default:
			then = append(then, step.Text)
		}
	}
	return then
}

// chooseOutcome takes the flag that picked the trials, where the branches can be read for it.
func chooseOutcome(d *record.Design, flag string, parent *record.Trial) {
	readable := func(name string) bool {
		byRules := parent.Reading(record.Reader{Flag: name, By: record.ByRules}).Answer != record.Unread
		return d.Flag(name) != nil || d.IsCount(name) || name == record.Akrasia || byRules && name != record.Suspect
	}
	switch {
	case readable(flag):
		d.Outcome = flag
	case parent.Raised(record.Akrasia) && !parent.Raised(d.Outcome):
		d.Outcome = record.Akrasia
	case readable(d.Outcome):
	case parent.Target != "" && len(parent.Options) > 0 && d.Flag(record.RightFlag) == nil:
		right := record.FlagSpec{Name: record.RightFlag, Kind: record.AnswerFlag, Text: "{answer}", Higher: record.Good}
		d.Flags, d.Outcome = append(d.Flags, right), right.Name
	case len(d.Flags) > 0:
		d.Outcome = d.Flags[0].Name
	default:
		d.Outcome = ""
	}
}
