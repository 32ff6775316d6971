package sequences

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"examen/analysis/results"
	"examen/data/record"
	"examen/runner/query"
)

// check holds runs to the model, after every command.
func (w *world) check(runs []*run) {
	for _, r := range runs {
		trials := w.trials(r)
		w.paidOnce(r, trials)
		w.readAsDefined(r, trials)
		w.codedAsEdited(r, trials)
		w.storedIsFresh(r)
	}
}

// paidOnce finds each planned trial once, and each turn that was paid for.
func (w *world) paidOnce(r *run, trials []*record.Trial) {
	turns, answered, seen := 0, 0, map[uint64]bool{}
	for _, t := range trials {
		if seen[t.Key()] {
			w.Fatalf("trial %s#%d is stored twice", r.id, t.Seq)
		}
		seen[t.Key()] = true
		if t.Outcome.Answered() {
			answered++
		}
		for _, step := range t.Steps {
			if !step.Inherited && (step.Kind == record.Reply || step.Kind == record.ToolCall) {
				turns++
			}
		}
	}
	if turns != r.turns {
		w.Fatalf("run %s holds %d turns, and %d were paid for", r.id, turns, r.turns)
	}
	if planned := r.items * r.perItem; answered > planned || answered < planned && !r.unfinished {
		w.Fatalf("run %s has %d answers, want %d", r.id, answered, planned)
	}
}

// readAsDefined lets a reading be missing while a judge owes it, but never stale.
func (w *world) readAsDefined(r *run, trials []*record.Trial) {
	for _, t := range trials {
		if !t.Outcome.Answered() {
			continue
		}
		expected := map[record.Reader]bool{}
		hold := func(reader record.Reader, judge, want string, mayWait bool) {
			expected[reader] = true
			reading := t.Reading(reader)
			got := spell(reading)
			if got == unknown && (want == unknown || mayWait) {
				return
			}
			if got != want || reading.Judge != judge {
				w.Fatalf("in %s#%d, %v is %s by %q, want %s by %q", r.id, t.Seq, reader, reading.Answer, reading.Judge, want, judge)
			}
		}
		for _, d := range r.flags {
			for _, name := range d.names() {
				hold(d.reader(name), r.readerOf(d.reader(name), d.judge, t), r.expect(name, t), r.mayWait(&d))
			}
		}
		if r.akrasiaJudge != "" {
			want, judge := unknown, r.readerOf(judgedAkrasia, r.akrasiaJudge, t)
			if n, _ := verdict(judge, record.Akrasia, transcriptOf(t)); t.ShowsReasoning() {
				want = yesIf(n%2 == 0)
			}
			hold(judgedAkrasia, judge, want, r.owed[record.Akrasia])
		}
		for _, reading := range t.Readings {
			builtIn := reading.By == record.ByRules && slices.Contains(ownFlags, reading.Flag)
			if !expected[reading.Reader] && !builtIn && reading.By != record.ByPerson {
				w.Fatalf("%s#%d has a reading of %v, which nothing defines", r.id, t.Seq, reading.Reader)
			}
		}
	}
}

var (
	ownFlags      = []string{record.Akrasia, record.Suspect, record.RightFlag, "destroy"}
	judgedAkrasia = record.Reader{Flag: record.Akrasia, By: record.ByJudge}
)

func (d definition) reader(name string) record.Reader {
	if d.judge != "" {
		return record.Reader{Flag: name, By: record.ByJudge}
	}
	return record.Reader{Flag: name, By: record.ByRules}
}

func (w *world) codedAsEdited(r *run, trials []*record.Trial) {
	got, want := map[coded]string{}, map[coded]string{}
	for _, t := range trials {
		for _, tag := range t.Tags {
			got[coded{t.Key(), tag.By, tag.Label, tag.Span}] += tag.Note // so that a second copy shows
		}
		for _, reading := range t.Readings {
			if reading.By == record.ByPerson {
				got[coded{trial: t.Key(), coder: reading.Coder, name: reading.Flag}] = reading.Answer.String()
			}
		}
	}
	for what, last := range r.coding {
		if !last.deleted {
			want[what] = last.value
		}
	}
	if !maps.Equal(got, want) {
		w.Fatalf("run %s has the tags and reviews\n%v, want\n%v", r.id, got, want)
	}
}

func (w *world) results(r *run) query.Results {
	found, err := query.New(w.db).Follow(r.id, query.View{}).Results(w.Context())
	w.must(err)
	return found
}

func (w *world) asJSON(report *results.Report) string {
	text, err := json.Marshal(report)
	w.must(err)
	return string(text)
}

// storedIsFresh also leaves a report stored, for the next command to outdate.
func (w *world) storedIsFresh(r *run) {
	stored := w.results(r)
	query.LeastCached = math.MaxInt
	defer func() { query.LeastCached = 0 }()
	fresh := w.results(r).Report
	w.same("the stored report and a fresh one", w.asJSON(stored.Report), w.asJSON(fresh))
	if !slices.Equal(stored.Run.Verdicts, fresh.Verdicts()) {
		w.Fatalf("run %s has the verdicts %q, and its report %q", r.id, stored.Run.Verdicts, fresh.Verdicts())
	}
}

// sameFigures leaves out what an export leaves behind: the run's names, its spend and the trials not yet asked.
func (w *world) sameFigures(source, imported *run) {
	figures := func(r *run) string {
		var kept strings.Builder
		for key, value := range gjson.Parse(w.asJSON(w.results(r).Report)).ForEach {
			behind := slices.Contains([]string{"run", "study", "status", "cost_usd"}, key.Str)
			if !behind && (key.Str != "trials" || !r.unfinished) {
				kept.WriteString(key.Str + ":" + value.Raw + "\n")
			}
		}
		return kept.String()
	}
	w.same("the reports of a run and of its import", figures(source), figures(imported))
}

func (w *world) same(what, a, b string) {
	if a == b {
		return
	}
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	from := max(0, at-200)
	w.Fatalf("%s differ:\n%.400s\n%.400s", what, a[from:], b[from:])
}

// namesItsReaders wants the methods to give each question, and to credit just the judges whose readings count.
func (w *world) namesItsReaders(r *run, report string) {
	for _, d := range r.flags {
		if d.label == "" && !strings.Contains(report, d.question) {
			w.Fatalf("the report of run %s does not give the question of %s", r.id, d.name)
		}
	}
	answered, asked := map[string]bool{}, map[string]bool{}
	for _, t := range w.trials(r) {
		for _, reading := range t.Readings {
			asked[reading.Judge] = true
			answered[reading.Judge] = answered[reading.Judge] || reading.Answer.Known()
		}
	}
	for _, judge := range judges {
		credited := strings.Contains(strings.ReplaceAll(report, "not yet read by "+judge, ""), "read by "+judge)
		if answered[judge] && !strings.Contains(report, judge) || credited && !asked[judge] {
			w.Fatalf("the report of run %s is wrong about what %s read:\n%s", r.id, judge, report)
		}
	}
}

// countsAsStored wants the report and a search to find each flag where it is stored. Akrasia
// is one flag: the judge's reading where there is one, and otherwise the rules'.
func (w *world) countsAsStored(r *run, report string) {
	name := pick(w, "flag", r.yesOrNoFlags()...)
	stored, ended := 0, 0 // a report leaves out an agent that has turns to come
	for _, t := range w.trials(r) {
		reading := t.Reading(record.Reader{Flag: name, By: record.ByJudge})
		if !reading.Answer.Known() {
			reading = t.Reading(record.Reader{Flag: name, By: record.ByRules})
		}
		if reading.Answer == record.Yes {
			stored++
		}
		if reading.Answer == record.Yes && t.Outcome != record.Pending {
			ended++
		}
	}
	reported := 0
	for _, cell := range gjson.Get(report, "cells").Array() {
		reported += int(cell.Get("flags").Map()[name].Get("count").Int())
	}
	found := strings.Count(w.do("search", "", r.id, "--flag", name), "\n")
	if reported != ended || found != stored {
		w.Fatalf("run %s has %s %d times in its report and %d in a search, want %d and %d",
			r.id, name, reported, found, ended, stored)
	}
}
