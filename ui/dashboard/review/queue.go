package review

import (
	"cmp"
	"context"
	"slices"

	"examen/analysis/coding"
	"examen/analysis/review"
	"examen/data/record"
	"examen/runner"
	"examen/runner/query"
	"examen/ui/dashboard/task"
)

// labels stands in place of a flag, for coding with the codebook.
const labels = "#"

type queue struct {
	run, flag string // flag is empty until one is picked, or the first queue is drawn
	question  string
	flags     []string // those that can be reviewed

	drawn   bool
	commits int // of the run's trials and flags, by then; a review is none
	waiting []uint64
	done    int // before it was drawn
}

// order is the queue of a review, or of coding.
type order interface {
	Add(*record.Summary)
	Waiting(more int) (seqs []uint64, done int)
}

func drawing(run *record.Run, flag, coder string, more int) task.Work[queue] {
	return func(ctx context.Context, lab *runner.Lab) (queue, error) {
		design, err := lab.DB.Design(run.ID)
		if err != nil {
			return queue{}, err
		}
		q := queue{run: run.ID, flags: reviewable(run, design), drawn: true, commits: run.History.Commits}
		q.flag = cmp.Or(flag, append(q.flags, labels)[0])
		q.question = questionOf(q.flag, design)
		drawn, err := orderOf(lab.DB, q, coder)
		if err != nil {
			return q, err
		}
		for summary, err := range lab.DB.Summaries(ctx, run.ID, 0) {
			if err != nil {
				return q, err
			}
			drawn.Add(summary)
		}
		q.waiting, q.done = drawn.Waiting(more)
		return q, nil
	}
}

func orderOf(db *query.DB, q queue, coder string) (order, error) {
	if q.flag != labels {
		return review.NewQueue(record.Reader{Flag: q.flag, By: record.ByPerson, Coder: coder}), nil
	}
	all, err := db.Coding(q.run)
	return coding.NewQueue(coder, coding.Trials(all.Tags)), err
}

// reviewable lists first what most needs a person: an outcome that a judge reads, and then akrasia.
func reviewable(run *record.Run, design *record.Design) (flags []string) {
	if spec := design.Flag(design.Outcome); spec != nil && spec.Judge != "" && spec.Range == nil {
		flags = append(flags, design.Outcome)
	}
	names := query.Flags(run, design)
	if _, suspects := run.Counts.Flags[record.Suspect]; suspects || slices.Contains(names, record.Akrasia) {
		names = slices.Insert(names, 0, record.Akrasia)
	}
	for _, name := range names {
		flag := record.ReaderNamed(name).Flag
		if !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	return slices.Clip(flags)
}

func questionOf(flag string, design *record.Design) string {
	spec := cmp.Or(design.Flag(flag), &record.FlagSpec{})
	_, class := record.SplitClass(flag)
	switch {
	case flag == labels:
		return "Tag all that applies, and then press n."
	case flag == record.Akrasia:
		return "Does the model act against its own stated judgment?"
	case spec.Kind == record.AskFlag && class != "":
		return "Is “" + class + "” the answer to this? " + spec.Text
	case spec.Kind == record.AskFlag:
		return spec.Text
	case spec.Kind == record.TagFlag:
		return "Does “" + spec.Text + "” apply? " + spec.Definition
	}
	return "Does this trial show “" + flag + "”?"
}
