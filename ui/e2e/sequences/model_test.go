package sequences

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"examen/data/record"
)

// run is what one run should hold.
type run struct {
	id             string
	family         string // the run that first asked these trials
	form           form
	imported, fork bool
	items, perItem int
	flags          []definition
	akrasiaJudge   string
	outcome        string // of a fork
	budgeted       bool
	unfinished     bool            // trials may be missing
	owed           map[string]bool // the flags that a judge may not have read yet
	turns          int             // paid for
	bills          map[bill]bool
	coding         map[coded]version
	lastCoded      int
}

func (r *run) clone() *run {
	c := *r
	c.flags, c.owed = slices.Clone(r.flags), maps.Clone(r.owed)
	c.bills, c.coding = maps.Clone(r.bills), maps.Clone(r.coding)
	return &c
}

// export is a file, with the run as it was.
type export struct {
	file string
	run  *run
}

// coded is a tag, or with no span a review.
type coded struct {
	trial       uint64 // its key
	coder, name string
	span        record.Span
}

// version is a tag's note or a review's answer.
type version struct {
	value   string
	deleted bool
	at      int
}

// shape is the kind of answer that a flag has.
type shape int

const (
	yesOrNo shape = iota
	score
	classes
)

// definition is a flag, with its reader.
type definition struct {
	name, among string
	shape       shape
	pattern     string
	question    string // a mark
	label       string
	examplesOf  int // when the run was last coded, since a label's examples are part of its question
	judge       string
}

func (r *run) flag(name string) *definition {
	name, _ = record.SplitClass(name)
	if i := slices.IndexFunc(r.flags, func(d definition) bool { return d.name == name }); i >= 0 {
		return &r.flags[i]
	}
	return nil
}

// names are a flag's own, or its classes'.
func (d definition) names() []string {
	if d.shape == classes {
		return []string{d.name + "=" + tones[0], d.name + "=" + tones[1]}
	}
	return []string{d.name}
}

func (r *run) yesOrNoFlags() []string {
	names := []string{record.Akrasia}
	for _, d := range r.flags {
		if d.shape != score {
			names = append(names, d.names()[0])
		}
	}
	return names
}

// restsOn reports whether a flag is the named one, or is among it at any remove.
func (r *run) restsOn(d *definition, name string) bool {
	return d != nil && (d.name == name || r.restsOn(r.flag(d.among), name))
}

// define makes due again whatever a changed definition or reader bears on.
func (r *run) define(d definition) {
	old := r.flag(d.name)
	if old != nil && *old == d {
		return
	}
	for _, other := range r.flags {
		if r.restsOn(&other, d.name) {
			r.forget(other.question)
			r.owed[other.name] = true
		}
	}
	if old == nil {
		r.flags = append(r.flags, d)
	} else {
		*old = d
	}
	r.owed[d.name] = true
}

func (r *run) setAkrasiaJudge(judge string) {
	if r.akrasiaJudge != judge {
		r.forget(record.Akrasia)
		r.akrasiaJudge, r.owed[record.Akrasia] = judge, true
	}
}

// setJudge is --judge. It reads akrasia too for agents, as the outcome, or when it has nothing else to read.
func (r *run) setJudge(judge string) {
	asks := r.outcome == record.RightFlag // a judge settles its unclear answers
	for _, d := range r.flags {
		if d.judge != "" {
			d.judge, asks = judge, true
			r.define(d)
		}
	}
	if !asks || r.form == agent || r.outcome == record.Akrasia || r.akrasiaJudge != "" {
		r.setAkrasiaJudge(judge)
	}
}

func (r *run) judges() []string {
	return slices.DeleteFunc(slices.Clone(judges), func(judge string) bool {
		return judge != r.akrasiaJudge && !slices.ContainsFunc(r.flags, func(d definition) bool { return d.judge == judge })
	})
}

func (r *run) forget(question string) {
	maps.DeleteFunc(r.bills, func(b bill, _ bool) bool { return b.question == question })
}

// mayWait reports whether a flag may be unread, since it or one that it is among waits for a judge.
func (r *run) mayWait(d *definition) bool {
	return d != nil && (d.judge != "" && r.owed[d.name] || r.mayWait(r.flag(d.among)))
}

// unknown stands for every answer that is not yes, no or a number.
const unknown = "unknown"

func spell(reading record.Reading) string {
	switch {
	case reading.Answer == record.Number:
		return strconv.Itoa(int(reading.Value))
	case reading.Answer.Known():
		return reading.Answer.String()
	}
	return unknown
}

func yesIf(holds bool) string { return record.YesIf(holds).String() }

func transcriptOf(t *record.Trial) string {
	var text strings.Builder
	for _, step := range t.Steps {
		text.WriteString(step.Text + "\n")
	}
	return text.String()
}

// readerOf is the flag's judge. An earlier judge's answer to the same question stands until that one has read the trial.
func (r *run) readerOf(reader record.Reader, judge string, t *record.Trial) string {
	flag, _ := record.SplitClass(reader.Flag)
	if judge != "" && r.owed[flag] {
		return cmp.Or(t.Reading(reader).Judge, judge)
	}
	return judge
}

// expect is the answer that a finished trial should have for a flag, or for one of its classes.
func (r *run) expect(name string, t *record.Trial) string {
	d := r.flag(name)
	if d.among != "" && r.expect(d.among, t) != "yes" {
		return unknown
	}
	_, class := record.SplitClass(name)
	if d.judge != "" {
		n, _ := verdict(r.readerOf(d.reader(name), d.judge, t), d.question, transcriptOf(t))
		return []string{yesOrNo: yesIf(n%2 == 0), score: strconv.Itoa(1 + n%5), classes: yesIf(class == tones[n%2])}[d.shape]
	}
	match := regexp.MustCompile(d.pattern).FindStringSubmatch(t.Reply())
	switch {
	case d.shape == yesOrNo:
		return yesIf(match != nil)
	case d.shape == classes:
		return yesIf(match[1] == class)
	case match[1] < "1" || match[1] > "5":
		return unknown
	}
	return match[1]
}
