package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"slices"

	"examen/data/record"
	"examen/prompts"
	"examen/runner/ask/schedule"
)

// Reuse is a stored run's answers to requests that a plan would make.
type Reuse struct {
	Run    *record.Run
	Design *record.Design
	// Trials has, by model and then by slot number, the stored trial that answers it.
	Trials map[string]map[int]uint64
}

// mostHinted is as many trials as are compared with an earlier run's, only to say what reuse would save.
const mostHinted = 100_000

func (l *Planner) nameReused(p *Plan, name string) error {
	if name == "" {
		return nil
	}
	run, err := l.store.Named(name)
	switch {
	case err != nil:
		return err
	case run.Kind != record.StudyRun || p.Design.Kind != record.StudyRun:
		return record.InputErrorf("only a study can reuse answers, and only another study's: " +
			"the whole request behind any other trial is not known")
	case p.Design.ByCommand:
		return record.InputErrorf("your own agent's requests are not known beforehand, so --reuse cannot match them")
	}
	p.Run.Reuse = &record.Reuse{Run: run.ID}
	return nil
}

// planReuse matches the plan's requests with those of the run that it reuses, or else of its study's last run.
func (l *Planner) planReuse(ctx context.Context, p *Plan) error {
	runs, err := l.store.Runs()
	if err != nil {
		return err
	}
	named, isNew := p.Run.Reuse, p.Run.ID == ""
	var source *record.Run
	for _, run := range runs {
		isEarlier := isNew && run.Study == p.Run.Study && run.Kind == record.StudyRun && run.Counts.Answered > 0
		isLatest := isEarlier && (source == nil || run.Created.After(source.Created))
		if named != nil && run.ID == named.Run && run.Created.Before(p.Run.Created) || named == nil && isLatest {
			source = run
		}
	}
	if named != nil && source == nil && len(named.Trials) == 0 {
		p.warnf("Run %s has been deleted, so its answers cannot be reused, and will be asked anew.", named.Run)
	}
	hints := p.Design.Kind == record.StudyRun && !p.Design.ByCommand && p.Design.Best == nil
	if source == nil || named == nil && (!hints || max(p.Run.Planned, source.Planned) > mostHinted) {
		return nil
	}
	found, err := l.match(ctx, p, source)
	if named == nil {
		p.Reusable = found // a damaged run is no reason to refuse a new one
		return ctx.Err()
	}
	if err != nil {
		return err
	}
	for model, trials := range found.Trials {
		if versions := source.Accounts[model].Versions; len(versions) > 1 && len(trials) > 0 {
			return record.InputErrorf("in run %s, %d versions of %s answered, so its answers cannot be reused",
				source.ID, len(versions), model)
		}
		if slices.Contains(named.Refused, model) {
			delete(found.Trials, model)
		}
	}
	if p.Reuse = found; isNew && found.Count() == 0 {
		p.warnf("Run %s answered none of these requests, so nothing is reused.", source.ID)
	}
	return nil
}

// Count is how many answers there are to reuse. r may be nil.
func (r *Reuse) Count() (count int) {
	for _, trials := range cmp.Or(r, &Reuse{}).Trials {
		count += len(trials)
	}
	return count
}

// match gives each stored answer to one slot at most, since a copy would pass for more evidence.
// It gives the same on every resume.
func (l *Planner) match(ctx context.Context, p *Plan, source *record.Run) (*Reuse, error) {
	design, err := l.store.Design(source.ID)
	if err == nil {
		err = l.store.LoadItems(source.ID, design)
	}
	if err != nil {
		return nil, err
	}
	reuse, theirs := &Reuse{source, design, map[string]map[int]uint64{}}, schedule.New(design, source)
	if design.ByCommand {
		return reuse, nil
	}
	answered, slotOf := map[string]map[int]uint64{}, theirs.Slots()
	for _, model := range p.Run.Models {
		answered[model] = map[int]uint64{}
	}
	for s, err := range l.store.Summaries(ctx, source.ID, 0) {
		if err != nil {
			return nil, err
		}
		if s.Outcome.Answered() && answered[s.Model] != nil {
			answered[s.Model][theirs.Number(slotOf(s))] = s.Seq
		}
	}
	theirRequest, ourRequest := requests(theirs), requests(p.schedule)
	for _, model := range p.Run.Models {
		unused, trials := map[uint64][]uint64{}, map[int]uint64{}
		for at := range theirs.All() {
			if seq := answered[model][theirs.Number(at)]; seq > 0 {
				request := theirRequest(at)
				unused[request] = append(unused[request], seq)
			}
		}
		for at := range p.schedule.All() {
			if request := ourRequest(at); len(unused[request]) > 0 {
				trials[p.schedule.Number(at)], unused[request] = unused[request][0], unused[request][1:]
			}
		}
		reuse.Trials[model] = trials
	}
	return reuse, nil
}

var requestSeed = maphash.MakeSeed()

// requests gives a digest of all that a slot's trial would send.
func requests(s *schedule.Schedule) func(schedule.Slot) uint64 {
	d, ofWording := s.Design, map[*record.Wording]string{}
	return func(at schedule.Slot) uint64 {
		item, wording := s.Item(at), s.Wording(at)
		if ofWording[wording] == "" {
			settings, _ := json.Marshal(d.SettingsOf(wording)) // they were checked when the study was read
			ofWording[wording] = string(settings)
			if d.Scenario != "" {
				ofWording[wording] += fmt.Sprint(d.Datasets[0].Checksum, d.Images, d.Caps, keyOf(wording.Vars))
			}
		}
		var hash maphash.Hash
		hash.SetSeed(requestSeed)
		texts := append(prompts.FollowUps(wording, item, at.Rotation), ofWording[wording])
		if d.Scenario != "" { // two questions may have the same words, and other files
			texts = append(texts, item.ID)
		}
		for _, step := range prompts.Render(wording, item, at.Rotation).Steps {
			texts = append(texts, step.Kind.String(), step.Text)
		}
		for _, text := range texts {
			maphash.WriteComparable(&hash, len(text))
			hash.WriteString(text)
		}
		return hash.Sum64()
	}
}

// Keeps reports whether a stored reading answers a flag as a design defines it.
func (r *Reuse) Keeps(spec *record.FlagSpec, design *record.Design) bool {
	theirs := r.Design.Flag(spec.Name)
	return theirs != nil && theirs.Kind == spec.Kind && theirs.Judge == spec.Judge && theirs.Arbiter == spec.Arbiter &&
		r.Design.Digest(spec.Name) == design.Digest(spec.Name)
}

// Item is what one of the stored trials asked.
func (r *Reuse) Item(t *record.Trial) *record.Item {
	set := slices.IndexFunc(r.Design.Datasets, func(set record.Dataset) bool { return set.Name == t.Dataset })
	return &r.Design.Datasets[set].Items[t.Rank]
}

// Skip marks the slots that a model need not be asked, and lists those that have yet to be copied. r may be nil.
func (r *Reuse) Skip(model string, done *schedule.Ledger) (numbers []int) {
	for number := range cmp.Or(r, &Reuse{}).Trials[model] {
		if !done.Answers(number) && done.Replaces(number) == 0 {
			done.Skip(number)
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}
