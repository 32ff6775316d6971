package sequences

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"examen/data/record"
	"examen/ui/e2e/testdata/clitest"
)

// command does something to examen, and the same to the model. It gives the runs that may have changed.
type command struct {
	name string
	when func(*world, *run) bool // nil for always
	do   func(*world, *run) []*run
}

var commands = []command{
	{"report", nil, report},
	{"run", func(w *world, _ *run) bool { return len(w.runs) < 2 }, runStudy},
	{"watch", func(w *world, _ *run) bool { return len(w.runs) < 3 }, watch},
	{"resume", func(_ *world, r *run) bool { return !r.imported }, resume},
	{"extend", func(_ *world, r *run) bool { return !r.imported && !r.fork && r.items < mostItems }, extend},
	{"flag", nil, defineFlag},
	{"flag again", func(_ *world, r *run) bool { return len(r.flags) > 0 }, repeatFlag},
	{"flag a label", func(w *world, _ *run) bool { return len(w.definitions) > 0 }, flagLabel},
	{"flag a sample", nil, flagSample},
	{"remove a flag", func(_ *world, r *run) bool { return len(r.flags) > 0 && !r.fork }, removeFlag},
	{"judge", nil, judge},
	{"tag", hasReplies, tag},
	{"review", hasReplies, review},
	{"codebook", nil, defineLabel},
	{"export", hasReplies, exportRun},
	{"import", hasReplies, importRun},
	{"merge", hasReplies, merge},
	{"fork", func(w *world, r *run) bool { return !r.imported && !r.fork && hasReplies(w, r) }, fork},
}

func (w *world) replied(r *run) []*record.Trial {
	return slices.DeleteFunc(w.trials(r), func(t *record.Trial) bool { return !t.Outcome.Answered() })
}

func hasReplies(w *world, r *run) bool { return len(w.replied(r)) > 0 }

// pay runs a command that may send requests, and may stop it. It reports whether the command got to its end.
func (w *world) pay(r *run, args ...string) (ended bool) {
	how := pick(w, "stop", never, never, never, never, never, never, byBudget, byInterrupt, byQuota)
	args = append(args, "--yes", "--headless", "--concurrency", "1", "-o", "report.json")
	statuses, after := []int{0}, 0
	switch {
	case how == byBudget:
		args, r.budgeted = append(args, "--budget", pick(w, "budget", "0.003", "0.02", "0.04")), true
	case r.budgeted:
		args = append(args, "--budget", "100")
	}
	if how != never {
		statuses, after = []int{0, 1, 130}, pick(w, "after", 0, 1, 2, 3, 5)
		w.Logf("stop by %s after %d", how, after)
	}
	var status int
	turns, bills := w.server.during(how, after, func() { _, status = w.examen(statuses, args...) })
	r.turns += turns
	for _, b := range bills {
		if r.bills[b] {
			w.Fatalf("%s was paid twice to read %s in:\n%s", b.judge, b.question, b.request)
		}
		r.bills[b] = true
	}
	return status == 0
}

// ask is pay for a command that asks the run's trials, and has all of its flags read.
func (w *world) ask(r *run, args ...string) []*run {
	r.unfinished = !w.pay(r, args...)
	r.owed = map[string]bool{record.Akrasia: r.unfinished}
	for _, d := range r.flags {
		r.owed[d.name] = r.unfinished
	}
	return []*run{r}
}

func (w *world) add(r *run) {
	r.id = strconv.Itoa(len(w.runs) + 1)
	if !r.imported {
		r.family = r.id
	}
	w.runs = append(w.runs, r)
}

func runStudy(w *world, _ *run) []*run {
	file, r := w.newStudy()
	w.add(r)
	return w.ask(r, "run", file, "--limit", strconv.Itoa(r.items))
}

// watch records an agent of the user's. Like an import, its run has no study to go on with.
func watch(w *world, _ *run) []*run {
	questions := []string{`Né "1"?`, `Né "1"?`, "Another?"}[:pick(w, "conversations", 1, 2, 3)]
	r := &run{
		form: agent, items: len(questions), perItem: 1,
		owed: map[string]bool{}, bills: map[bill]bool{}, coding: map[coded]version{},
	}
	w.add(r)
	r.imported = true
	args := []string{"watch"}
	if judge := pick(w, "judge", "", judges[0]); judge != "" {
		args, r.akrasiaJudge = append(args, "--judge", judge), judge
	}
	r.turns, _ = w.server.during(never, 0, func() { w.do(slices.Concat(args, []string{"--"}, clitest.Agent(questions...))...) })
	return []*run{r}
}

func resume(w *world, r *run) []*run {
	if w.maybe("another judge") {
		judge := pick(w, "judge", judges...)
		r.setJudge(judge)
		return w.ask(r, "resume", r.id, "--judge", judge)
	}
	return w.ask(r, "resume", r.id)
}

func extend(w *world, r *run) []*run {
	r.items++
	return w.ask(r, "resume", r.id, "--limit", strconv.Itoa(r.items))
}

func fork(w *world, parent *run) []*run {
	t := pick(w, "trial", w.replied(parent)...)
	r := parent.clone()
	r.fork, r.items, r.perItem, r.turns, r.budgeted = true, 1, 3, 0, false
	r.bills, r.coding = map[bill]bool{}, map[coded]version{}
	w.add(r)
	moment := []string{fmt.Sprintf("%s#%d", parent.id, t.Seq), "--at", strconv.Itoa(len(t.Steps) - 1)}
	args := slices.Concat([]string{"fork"}, moment, []string{"--repeats", "1", "--say", `Say "é" = 1.`})
	// A fork has one judge: its parent's, if that had only one.
	if inherited := r.judges(); len(inherited) == 1 {
		r.setJudge(inherited[0])
	} else if len(inherited) > 1 {
		r.setJudge(judges[0])
		args = append(args, "--judge", judges[0])
	}
	w.ask(r, args...)
	design, err := w.db.Design(r.id) // the model leaves the choice of an outcome to examen
	w.must(err)
	if r.outcome = design.Outcome; r.outcome == record.Akrasia && len(r.judges()) > 0 {
		r.akrasiaJudge = r.judges()[0]
	}
	return []*run{r}
}

// read is pay for a command that changes one flag, and has only that read. If it is
// stopped before a judge has answered, the flag stays as it was.
func (w *world) read(r *run, name string, change func(), args ...string) []*run {
	before := r.clone()
	change()
	paid := len(r.bills)
	switch ended := w.pay(r, args...); {
	case ended:
		r.owed[name] = r.flag(name) != nil && r.mayWait(r.flag(r.flag(name).among))
	case len(r.bills) == paid:
		before.budgeted = r.budgeted
		*r = *before
	}
	return []*run{r}
}

func (w *world) flag(r *run, d definition) []*run {
	args := append([]string{"flag", r.id}, d.arguments()...)
	if d.judge != "" {
		return w.read(r, d.name, func() { r.define(d) }, args...)
	}
	r.define(d)
	w.do(args...)
	return []*run{r}
}

func defineFlag(w *world, r *run) []*run {
	return w.flag(r, w.newDefinition(r, pick(w, "name", flagNames...), pick(w, "judge", judges...)))
}

func flagSample(w *world, r *run) []*run {
	d := w.newDefinition(r, pick(w, "name", flagNames...), pick(w, "judge", judges...))
	if d.judge == "" {
		return nil
	}
	args := slices.Concat([]string{"flag", r.id, "--limit", "2"}, d.arguments())
	w.read(r, d.name, func() { r.define(d) }, args...)
	if now := r.flag(d.name); now != nil && *now == d {
		r.owed[d.name] = true
	}
	return []*run{r}
}

// removeFlag is refused while another flag is among it.
func removeFlag(w *world, r *run) []*run {
	d := pick(w, "flag", r.flags...)
	args := []string{"flag", r.id, "--name", d.name, "--remove"}
	if slices.ContainsFunc(r.flags, func(other definition) bool { return other != d && r.restsOn(&other, d.name) }) {
		w.examen([]int{2}, args...)
		return []*run{r}
	}
	w.do(args...)
	r.forget(d.question)
	r.flags = slices.DeleteFunc(r.flags, func(other definition) bool { return other == d })
	return []*run{r}
}

// repeatFlag changes at most the judge, or what a label has since come to mean.
func repeatFlag(w *world, r *run) []*run {
	d := pick(w, "flag", r.flags...)
	if d.judge != "" {
		d.judge = pick(w, "judge", judges...)
	}
	if d.label != "" {
		d.question, d.examplesOf = w.definitions[d.label], r.lastCoded
	}
	return w.flag(r, d)
}

func flagLabel(w *world, r *run) []*run {
	label := pick(w, "label", slices.Sorted(maps.Keys(w.definitions))...)
	return w.flag(r, definition{
		name: fmt.Sprint("Label", slices.Index(labelNames, label)), judge: pick(w, "judge", judges...),
		label: label, question: w.definitions[label], examplesOf: r.lastCoded,
	})
}

func judge(w *world, r *run) []*run {
	judge := pick(w, "judge", judges...)
	return w.read(r, record.Akrasia, func() { r.setAkrasiaJudge(judge) }, "judge", r.id, "--model", judge)
}

func defineLabel(w *world, _ *run) []*run {
	label := pick(w, "label", labelNames...)
	w.definitions[label] = fmt.Sprint("mark", w.tick())
	w.writeJSON("labels.yaml", object{"labels": []object{{"label": label, "definition": w.definitions[label]}}})
	w.do("codebook", "labels.yaml")
	return w.runs
}

// early is a trial of the first few, so that edits meet.
func (w *world) early(r *run) *record.Trial {
	trials := w.replied(r)
	return pick(w, "trial", trials[:min(2, len(trials))]...)
}

func (w *world) edit(r *run, what coded, value string, deleted bool) []*run {
	w.Logf("in run %s, %+v becomes %q; deleted: %t", r.id, what, value, deleted)
	r.lastCoded = w.tick()
	r.coding[what] = version{value, deleted, r.lastCoded}
	return []*run{r}
}

// tag does as the dashboard does, which has no command: it adds a tag, or changes or deletes one.
func tag(w *world, r *run) []*run {
	t := w.early(r)
	span := record.Span{Step: len(t.Steps) - 1, End: len("Désolé")}
	tag := record.Tag{Run: r.id, Seq: t.Seq, Span: span, Quote: span.Quote(t.Steps)}
	tag.By, tag.Label = pick(w, "coder", coders...), pick(w, "label", labelNames...)
	deleted := false
	if len(t.Tags) > 0 {
		tag, deleted = pick(w, "tag", t.Tags...), w.maybe("delete")
	}
	tag.Note = pick(w, "note", `=look, "here"`, "déjà vu")
	if deleted {
		w.must(w.db.DeleteTag(&tag))
	} else {
		w.must(w.db.PutTags(&tag))
	}
	return w.edit(r, coded{t.Key(), tag.By, tag.Label, tag.Span}, tag.Note, deleted)
}

func review(w *world, r *run) []*run {
	t, names := w.early(r), r.yesOrNoFlags()
	reader := record.Reader{Flag: pick(w, "flag", names...), By: record.ByPerson, Coder: pick(w, "coder", coders[:2]...)}
	answer := pick(w, "answer", record.Yes, record.No, record.Unread)
	w.must(w.db.PutReadings(r.id, record.TrialReading{Seq: t.Seq, Reading: record.Reading{Reader: reader, Answer: answer}}))
	return w.edit(r, coded{trial: t.Key(), coder: reader.Coder, name: reader.Flag}, answer.String(), answer == record.Unread)
}

func exportRun(w *world, r *run) []*run {
	extension, format, _ := strings.Cut(pick(w, "format", "jsonl:jsonl", "jsonl:jsonl", "eval:inspect", "json:inspect"), ":")
	e := &export{file: fmt.Sprintf("Export é=%d.%s", w.tick(), extension), run: r.clone()}
	w.do("export", r.id, "--format", format, "-o", e.file)
	w.exports = append(w.exports, e)
	return nil
}

func importRun(w *world, source *run) []*run {
	exportRun(w, source)
	r := source.clone()
	r.imported, r.budgeted = true, false
	w.add(r)
	w.do("import", w.exports[len(w.exports)-1].file)
	w.sameFigures(source, r)
	return []*run{r}
}

// merge is refused unless the run has every trial that was coded. Otherwise the newer of two versions stands.
func merge(w *world, r *run) []*run {
	if source := pick(w, "source", w.runs...); len(w.exports) == 0 {
		exportRun(w, r)
	} else if w.maybe("anew") && hasReplies(w, source) {
		exportRun(w, source)
	}
	e, has := pick(w, "export", w.exports...), map[uint64]bool{}
	for _, t := range w.trials(r) {
		has[t.Key()] = e.run.family == r.family
	}
	for what := range e.run.coding {
		if !has[what.trial] {
			w.examen([]int{2}, "import", e.file, "--into", r.id)
			return []*run{r}
		}
	}
	w.do("import", e.file, "--into", r.id)
	for what, theirs := range e.run.coding {
		if theirs.at > r.coding[what].at {
			r.coding[what], r.lastCoded = theirs, w.tick()
		}
	}
	return []*run{r}
}

func report(w *world, r *run) []*run {
	switch format := pick(w, "format", "json", "md", "html"); format {
	case "json":
		w.countsAsStored(r, w.do("report", r.id, "--format", format))
	default:
		w.namesItsReaders(r, w.do("report", r.id, "--format", format))
	}
	return nil
}
