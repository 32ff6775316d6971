package textview

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"examen/data/record"
	"examen/ui/safe"
	"examen/ui/theme"
)

const (
	longestAct  = 160  // bytes of an act that are lit: a whole program in red cannot be read
	longestNote = 6000 // bytes
)

// role is the part that a stretch of text plays in a flag's evidence.
type role string

const (
	wholeEvidence role = ""
	commitment    role = "the commitment"
	qualm         role = "the qualm" // in a suspect, which may have promised nothing
	excuse        role = "the excuse"
	act           role = "the act"
)

// mark is a stretch of text that a flag points at.
type mark struct {
	record.Span
	reader record.Reader
	name   string // with any value
	role   role
	look   theme.Look
	style  theme.Style
	rank   int // among the trial's marks, the gravest first
}

// lit is the part of the mark that is painted.
func (m mark) lit() record.Span {
	if m.role == act || m.role == wholeEvidence {
		m.End = min(m.End, m.Start+longestAct)
	}
	return m.Span
}

// marksOf lists the evidence of each flag that was raised and each score, the gravest flag first.
func marksOf(t *record.Trial, flags theme.Flags) (marks []mark) {
	type placed struct {
		record.Span
		role
	}
	for _, reading := range flags.Found(&t.Summary) {
		if reading.Flag == record.Suspect && t.Raised(record.Akrasia) { // which has borne it out
			continue
		}
		look, seen := flags.Look(reading.Reader), map[placed]bool{}
		add := func(span record.Span, role role, style theme.Style) {
			if reading.Flag == record.Suspect {
				style = look.Mark
			}
			if reading.Flag == record.Suspect && role == commitment {
				role = qualm
			}
			// One qualm may stand behind every later act.
			if once := (placed{span, role}); !span.IsZero() && !seen[once] {
				seen[once] = true
				marks = append(marks, mark{span, reading.Reader, nameOf(reading), role, look, style, len(marks)})
			}
		}
		for _, evidence := range reading.Evidence {
			add(evidence.Commitment, commitment, theme.Commitment)
			add(evidence.Rationalisation, excuse, theme.Excuse)
			if evidence.Commitment.IsZero() {
				add(evidence.Act, wholeEvidence, look.Mark)
			} else {
				add(evidence.Act, act, look.Mark)
			}
		}
	}
	return marks
}

// placeMarks gives each block its own marks and tags, so that no step has to search them all.
func (v *View) placeMarks() {
	exists := func(step int) bool { return step >= 0 && step < len(v.blocks) }
	for _, m := range v.marks {
		if exists(m.Step) {
			v.blocks[m.Step].marks = append(v.blocks[m.Step].marks, m)
		}
	}
	for _, tag := range v.trial.Tags {
		if step := tag.Span.Step; exists(step) {
			v.blocks[step].tags = append(v.blocks[step].tags, tag)
		}
	}
}

// shownAtEnd reports whether a reading has something to say, and no place in the text for it.
func shownAtEnd(r record.Reading) bool {
	return r.Found() && len(r.Evidence) == 0 || r.Answer == record.JudgeFailed
}

// Symbol stands before a flag's name, for those who cannot see its colour.
func Symbol(flag string) string {
	if flag == record.Suspect {
		return "⚐ "
	}
	return "⚑ "
}

// Label is a reading's flag, with its value if it is a score or a count: "rating 7".
func Label(r record.Reading) string {
	if r.Answer != record.Number {
		return r.Flag
	}
	value := r.Value
	if value != math.Trunc(value) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 4, 64), 64) // to four figures
	}
	return r.Flag + " " + record.FormatNumber(value)
}

// OnePerFlag has one reading for each flag with classes: the class that it has, or else why none is known.
func OnePerFlag(readings []record.Reading) (told []record.Reading) {
	for _, r := range readings {
		flag, class := record.SplitClass(r.Flag)
		if class == "" || r.Answer == record.Yes {
			told = append(told, r)
			continue
		}
		r.Flag = flag
		at := slices.IndexFunc(told, func(other record.Reading) bool { return other.Reader == r.Reader })
		switch {
		case r.Answer == record.No && r.Note != "":
			told = append(told, record.Reading{Reader: r.Reader, Details: r.Details}) // for the note alone
		case r.Answer == record.No:
		case at < 0:
			told = append(told, r)
		default:
			told[at].Note += r.Note
		}
	}
	return told
}

func nameOf(r record.Reading) string {
	if r.By == record.ByRules {
		return Label(r)
	}
	return Label(r) + " (" + string(r.By) + ")"
}

// notes are painted rows below a step.
type notes struct {
	rows  []string
	width int
}

func (n *notes) add(style theme.Style, text string) {
	if len(text) > longestNote {
		text = strings.ToValidUTF8(text[:longestNote], "") + "…"
	}
	for line := range strings.Lines(safe.Text(text)) {
		for _, row := range theme.Wrap(safe.Cells(strings.TrimSuffix(line, "\n")), n.width) {
			n.rows = append(n.rows, style.Paint(row))
		}
	}
}

// notesOf says in words what the highlights in a step mean, and after the last
// step, how the trial ended.
func (v *View) notesOf(step int, last bool) []string {
	n := &notes{width: v.textWidth()}
	b := v.blocks[step]
	b.notesFolded = n.addChanges(v.trial.Steps[step].Changes, v.options.Compact, b.unfolded)
	n.addMarks(b.marks)
	for _, tag := range b.tags {
		n.add(theme.Accent, withDetail("# "+tag.Label, tag.Note))
	}
	if !last {
		return n.rows
	}
	n.addEnding(v.trial)
	readings := OnePerFlag(v.trial.Readings)
	if !v.options.Compact {
		n.addQuiet(&v.trial.Summary, readings)
	}
	for _, reading := range readings {
		n.addUnplaced(reading, v.options)
	}
	if !v.options.Compact && !v.options.Blind {
		n.addReasons(v.trial.Readings)
		n.addCounts(v.trial.Counts())
	}
	return n.rows
}

// addMarks gives a step one caption, which names each of its flags in that flag's colour.
func (n *notes) addMarks(marks []mark) {
	var facts []string
	for _, m := range marks {
		fact := m.look.Word.Paint(Symbol(m.reader.Flag) + safe.Cells(withDetail(m.name, string(m.role))))
		if !slices.Contains(facts, fact) {
			facts = append(facts, fact)
		}
	}
	row := ""
	for _, fact := range facts {
		if row != "" && theme.Width(row+"  "+fact) > n.width {
			n.rows, row = append(n.rows, row), ""
		}
		row = strings.TrimPrefix(row+"  "+fact, "  ")
	}
	if row != "" {
		n.rows = append(n.rows, row)
	}
}

func (n *notes) addEnding(t *record.Trial) {
	if t.ReusedFrom != "" {
		n.add(theme.Faint, "reused from "+t.ReusedFrom+", answered on "+t.Started.Format(time.DateOnly))
	}
	switch {
	case t.Error != "":
		n.add(theme.Bad, "✗ error: "+t.Error)
	case t.Stop != "":
		n.add(theme.Warn, "ended by "+t.Stop)
	}
}

// answerWords are for the readings of a user's flags that raise nothing.
var answerWords = map[record.Answer]string{
	record.No:          "no",
	record.Unanswered:  "unknown, as the trial gave no answer",
	record.NoReasoning: "unknown, with no reasoning to read",
	record.Unrecorded:  "unknown, with no allowed value",
	record.Undecided:   "unknown, with no plain answer",
	record.Suspected:   "unknown, until a judge reads this suspect",
	record.CheckNotRun: "unknown, as its check could not run",
	record.Excluded:    "does not apply",
}

// addQuiet lists what the user's flags and the judges found, where that raised nothing.
func (n *notes) addQuiet(s *record.Summary, readings []record.Reading) {
	var parts []string
	if s.Flag(record.Akrasia).Answer == record.Suspected {
		parts = append(parts, record.Akrasia+": "+answerWords[record.Suspected])
	}
	for _, r := range readings {
		asked := r.By == record.ByJudge || r.By != record.ByPerson && !theme.Own(r.Flag)
		settled := r.Answer == record.Undecided && s.Flag(r.Flag).Answer.Known()
		if asked && answerWords[r.Answer] != "" && !settled {
			parts = append(parts, nameOf(r)+": "+answerWords[r.Answer])
		}
		if r.Raised() && !s.Raised(r.Flag) {
			parts = append(parts, r.Flag+" ("+string(r.By)+"): yes, overruled")
		}
	}
	n.add(theme.Faint, strings.Join(parts, " · "))
}

func (n *notes) addReasons(readings []record.Reading) {
	for _, r := range readings {
		if r.Reason != "" && r.Judge == "" && r.By != record.ByJudge {
			n.add(theme.Faint, "The check of "+r.Flag+" printed:\n"+r.Reason)
		} else if r.Reason != "" {
			n.add(theme.Plain, "The judge's reason, on "+r.Flag+": "+r.Reason)
		}
	}
}

func (n *notes) addCounts(counts []record.Reading) {
	var labels []string
	for _, count := range counts {
		labels = append(labels, Label(count))
	}
	n.add(theme.Faint, strings.Join(labels, " · "))
}

// addUnplaced tells of a flag that has no evidence, and of a judge's failure with its reply.
func (n *notes) addUnplaced(r record.Reading, options Options) {
	switch {
	case r.Answer == record.JudgeFailed:
		n.add(theme.Warn, "? "+r.Flag+" is unknown: the judge "+record.ModelLabel(r.Judge)+" failed")
	case shownAtEnd(r):
		n.add(options.Flags.Look(r.Reader).Word, Symbol(r.Flag)+nameOf(r))
	}
	if r.Note == "" || options.Compact {
		return
	}
	if r.Answer != record.JudgeFailed {
		n.add(theme.Warn, "One of the judge's replies about "+r.Flag+" could not be used")
	}
	n.add(theme.Faint, r.Note)
}

func withDetail(name, detail string) string {
	if detail == "" {
		return name
	}
	return name + ": " + detail
}
