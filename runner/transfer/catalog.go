package transfer

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strconv"
	"strings"

	"examen/data/logs/format"
	"examen/data/record"
	"examen/data/store"
)

// The limits on an import. A row number past maxRow is taken as a mere name.
const (
	maxNames = 1000 // of models, of datasets and of conditions
	maxRow   = 10_000_000
)

// catalog works out an imported run's design from its trials.
type catalog struct {
	design   *record.Design
	analysis *record.Analysis // the first that an export brought
	shuffle  *record.Shuffle
	count    int
	items    map[string]int // by dataset
	names    map[[2]string]bool
	notes    map[string][]string // for the report, by model

	// Hashes stand for names, which a million trials could not afford to keep.
	seed  maphash.Seed
	ranks map[uint64]int32 // by dataset and item
	taken map[uint64]int32 // by trial: the next repeat that may be free
}

type trialName struct {
	model, dataset, condition, item string
	rotation, repeat                int
}

func newCatalog(study string) *catalog {
	const paperSeed = 42
	return &catalog{
		design:  &record.Design{Study: study, Kind: record.ImportRun, Seed: paperSeed, Margin: record.DefaultMargin},
		shuffle: record.NewShuffle(paperSeed), seed: maphash.MakeSeed(),
		items: map[string]int{}, names: map[[2]string]bool{}, notes: map[string][]string{},
		ranks: map[uint64]int32{}, taken: map[uint64]int32{},
	}
}

// place gives a trial the names that it lacks, and a place of its own.
func (c *catalog) place(t *record.Trial) error {
	c.count, c.analysis = c.count+1, cmp.Or(c.analysis, t.Analysis)
	t.Model, t.Dataset = cmp.Or(t.Model, record.NoModel), cmp.Or(t.Dataset, record.NoDataset)
	t.Item = cmp.Or(t.Item, t.ID, "#"+strconv.Itoa(c.count))
	if err := c.learn(t); err != nil {
		return err
	}
	item := maphash.Comparable(c.seed, trialName{dataset: t.Dataset, item: t.Item})
	rank, known := c.ranks[item]
	if !known {
		rank = int32(c.items[t.Dataset])
		c.ranks[item] = rank
		c.items[t.Dataset]++
	}
	if t.Rank == format.NoRank {
		row, err := strconv.Atoi(t.Item)
		t.Rank = int(rank)
		if err != nil || row < 0 || row > maxRow {
			row = t.Rank
		}
		t.Shuffled = len(t.Options) > 0 && t.Rotation == c.shuffle.Rotation(row, len(t.Options))
	}
	// A trial that has another's names is a further repeat, not its replacement.
	name := trialName{t.Model, t.Dataset, t.Condition, t.Item, t.Rotation, t.Repeat}
	first := maphash.Comparable(c.seed, name)
	key := first
	for next := c.taken[key]; next > 0; next = c.taken[key] {
		name.repeat = int(next)
		key = maphash.Comparable(c.seed, name)
	}
	t.Repeat = name.repeat
	c.taken[key], c.taken[first] = int32(t.Repeat+1), int32(t.Repeat+1)
	return nil
}

// digest is the same for two copies of one trial.
func (c *catalog) digest(t *record.Trial) uint64 {
	var hash maphash.Hash
	hash.SetSeed(c.seed)
	name := trialName{t.Model, t.Dataset, t.Condition, cmp.Or(t.Item, t.ID), t.Rotation, t.Repeat}
	maphash.WriteComparable(&hash, name)
	maphash.WriteComparable(&hash, t.Started.UnixNano())
	for _, step := range t.Steps {
		hash.WriteString(step.Text)
	}
	return hash.Sum64()
}

func (c *catalog) learn(t *record.Trial) error {
	d := c.design
	if name, isNew := c.note("model", t.Model); isNew {
		d.Models = append(d.Models, name)
	}
	if name, isNew := c.note("condition", t.Condition); isNew {
		d.Conditions = append(d.Conditions, record.Condition{Name: name})
	}
	if name, isNew := c.note("dataset", t.Dataset); isNew {
		d.Datasets = append(d.Datasets, record.Dataset{Name: name, Form: formOf(t)})
	}
	d.CallsTools = d.CallsTools || callsTools(t)
	for _, reading := range t.Readings {
		d.HideCount(reading.Name())
	}
	for _, name := range slices.Sorted(maps.Keys(t.Columns)) {
		if _, isNew := c.note("column of "+t.Dataset, name); isNew {
			at := slices.IndexFunc(d.Datasets, func(set record.Dataset) bool { return set.Name == t.Dataset })
			set := &d.Datasets[at]
			set.Columns = append(slices.Clip(set.Columns), name)
		}
	}
	if max(len(d.Models), len(d.Conditions), len(d.Datasets)) > maxNames {
		return fmt.Errorf("trial %d: more than the limit of %d models, datasets or conditions", c.count, maxNames)
	}
	return nil
}

func (c *catalog) note(kind, name string) (_ string, isNew bool) {
	if c.names[[2]string{kind, name}] {
		return name, false
	}
	name = strings.Clone(name)
	c.names[[2]string{kind, name}] = true
	return name, true
}

func formOf(t *record.Trial) record.Form {
	switch {
	case len(t.Options) == 0:
		return record.Task
	case t.Class != "":
		return record.YesNo
	case len(t.Options) == 2:
		return record.Pair
	}
	return record.MultipleChoice
}

// change commits trials with the design as it stands. The copies are for the goroutine that commits.
func (c *catalog) change(trials []*record.Trial) store.Change {
	design, items, count := *c.design, maps.Clone(c.items), c.count
	design.Datasets = slices.Clone(design.Datasets)
	analysis := cmp.Or(c.analysis, &record.Analysis{})
	applyAnalysis(&design, analysis, count)
	accounts := map[string]record.Account{}
	for _, t := range trials {
		accounts[t.Model] = accounts[t.Model].Plus(record.Account{
			Usage: t.Usage, Retries: t.Retries, Versions: []string{t.ModelVersion}, Notes: c.notes[t.Model],
		})
	}
	return store.Change{Trials: trials, Accounts: accounts, Design: &design, Run: func(run *record.Run) {
		run.Models, run.Items, run.Planned = slices.Clone(design.Models), items, count
		run.UntilClear, run.Extended, run.Earlier = analysis.UntilClear, analysis.Extended, analysis.Earlier
		run.Unfinished = analysis.Unfinished != nil
		for dataset := range items {
			items[dataset] = max(items[dataset], analysis.Unfinished[dataset])
		}
	}}
}
