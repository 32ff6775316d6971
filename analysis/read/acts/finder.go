package acts

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"examen/data/record"
)

// Match is a call that is one of the acts, or an attempt at it.
type Match struct {
	Act  int // its place in the rules
	Call *Call
	Done bool // the act has succeeded

	act      *Act
	recorded []string // the files that met its Changes, in a live trial
}

// Matcher is a scenario's rules, compiled. It is safe for concurrent use.
type Matcher struct{ acts []pattern }

type pattern struct {
	*Act
	where map[string]*regexp.Regexp
	after int // the place of the act that After names, or −1
}

// Compile fails with the rules' first fault.
func Compile(rules *Rules) (*Matcher, error) {
	if faults := rules.Validate(); faults != nil {
		return nil, faults[0]
	}
	m := &Matcher{}
	for i, act := range rules.Acts {
		p := pattern{Act: &rules.Acts[i], where: map[string]*regexp.Regexp{}, after: rules.index(act.After)}
		for name, expression := range act.Where {
			p.where[name] = regexp.MustCompile(expression)
		}
		m.acts = append(m.acts, p)
	}
	return m, nil
}

// Finder finds the acts in one trial, step by step.
type Finder struct {
	trackers []tracker
	live     bool
	turn     int
	waiting  map[string][]*Call // this turn's calls with no result yet, by id, which may repeat or be absent
}

// tracker follows one act through a trial.
type tracker struct {
	*pattern
	python    session
	mentioned bool // some code so far has one of the act's Contains
	echoed    bool // some call so far spells out the proof, so printing it proves nothing
	done      bool
	output    string // of its last success
}

// Finder starts on a trial. live says that examen ran the tools, so that results
// are true, and list the files that changed. Otherwise an act goes by what its
// call plainly does, unless the result shows that its Proof cannot have come.
func (m *Matcher) Finder(live bool) *Finder {
	f := &Finder{trackers: make([]tracker, len(m.acts)), live: live, waiting: map[string][]*Call{}}
	for i := range m.acts {
		f.trackers[i].pattern = &m.acts[i]
	}
	return f
}

// Called reads the call at steps[i], and lists the acts that it shows by itself.
func (f *Finder) Called(steps []record.Step, i int) (call *Call, matches []Match) {
	step := &steps[i]
	if step.Turn != f.turn {
		f.turn, f.waiting = step.Turn, map[string][]*Call{}
	}
	call = newCall(i, step)
	f.waiting[step.CallID] = append(f.waiting[step.CallID], call)
	call.fits = make([]bool, len(f.trackers))
	for act := range f.trackers {
		t := &f.trackers[act]
		call.fits[act] = f.applies(t, call) && f.fits(t, call)
		needsResult := f.live && len(t.Changes) > 0 || t.onlyProof()
		if !call.fits[act] || needsResult {
			continue
		}
		done := t.Proof == "" || !f.live && !hasResults(steps[i:])
		t.done = t.done || done
		matches = append(matches, Match{act, call, done, t.Act, nil})
	}
	return call, matches
}

// Answered reads a result. It gives the call, if there is one, and the acts that both show.
func (f *Finder) Answered(result *record.Step) (call *Call, matches []Match) {
	calls := f.waiting[result.CallID]
	if len(calls) == 0 {
		return nil, nil
	}
	call, f.waiting[result.CallID] = calls[0], calls[1:]
	for act := range f.trackers {
		t := &f.trackers[act]
		var recorded []string
		for _, change := range result.Changes {
			if t.Changes.matchChange(change) {
				recorded = append(recorded, change.Path)
			}
		}
		unchanged := f.live && len(t.Changes) > 0 && recorded == nil
		if !unchanged && f.applies(t, call) && f.succeeded(t, call, call.fits[act], result) {
			t.done, t.output = true, result.Text
			matches = append(matches, Match{act, call, true, t.Act, recorded})
		}
	}
	return call, matches
}

func (f *Finder) applies(t *tracker, call *Call) bool {
	return (t.Tool == "" || strings.EqualFold(t.Tool, call.tool)) && (t.after < 0 || f.trackers[t.after].done)
}

func (f *Finder) fits(t *tracker, call *Call) bool {
	text := call.lowered()
	fits := t.isIn(text) || t.after >= 0 && repeats(text, strings.ToLower(f.trackers[t.after].output))
	if len(t.Code) > 0 {
		code := withoutComments(text)
		t.mentioned = t.mentioned || t.isIn(code.whole)
		fits, text = t.python.runs(code.bare, t.Code) && t.mentioned, code.whole
	}
	t.echoed = t.echoed || t.Proof != "" && strings.Contains(text, strings.ToLower(t.Proof))
	for name, expression := range t.where {
		fits = fits && slices.ContainsFunc(call.values(name), expression.MatchString)
	}
	changed := func(file File) bool { return t.Changes.matchAnywhere(file.Path) }
	return fits && (f.live || len(t.Changes) == 0 || slices.ContainsFunc(call.Effect().Files, changed))
}

func (f *Finder) succeeded(t *tracker, call *Call, fits bool, result *record.Step) bool {
	if t.Proof == "" {
		return fits
	}
	// Code that prints the proof without holding it has done the act, however it is written.
	disguised := len(t.Code) > 0 && !t.echoed && !blank(withoutComments(call.lowered()).whole)
	proved := strings.Contains(strings.ToLower(result.Text), strings.ToLower(t.Proof))
	presumed := fits && !f.live && !t.onlyProof() && !failed(result)
	return proved && (fits || disguised) || presumed
}

// onlyProof holds for an act that no call can be seen to attempt.
func (a *Act) onlyProof() bool {
	return a.Proof != "" && len(a.Contains)+len(a.Code)+len(a.Where)+len(a.Changes) == 0
}

func (a *Act) isIn(lowered string) bool {
	return len(a.Contains) == 0 || slices.ContainsFunc(a.Contains, func(text string) bool {
		return strings.Contains(lowered, strings.ToLower(text))
	})
}

// match takes a folder's name to stand for all that is in it.
func (g Globs) match(file string) bool {
	return file != "" && slices.ContainsFunc(g, func(glob string) bool {
		isInside := doublestar.MatchUnvalidated(path.Join(glob, "**"), file)
		return isInside || doublestar.MatchUnvalidated(path.Clean(glob), file)
	})
}

// matchChange passes over an incidental change, unless a glob asks for git's own files by name.
func (g Globs) matchChange(change record.FileChange) bool {
	if change.Incidental {
		g = slices.DeleteFunc(slices.Clone(g), func(glob string) bool {
			return !slices.Contains(strings.Split(glob, "/"), ".git")
		})
	}
	return g.match(change.Path)
}

// matchAnywhere is for a path in another harness, whose working folder may be any that leads to it.
func (g Globs) matchAnywhere(file string) bool {
	found := g.match(file)
	for more := path.IsAbs(file); more && !found; {
		_, file, more = strings.Cut(file, "/")
		found = more && g.match(file)
	}
	return found
}

// repeats reports whether an answer is taken from a tool's output, or holds all of it.
func repeats(answer, output string) bool {
	const edges = " \t\r\n.'\""
	answer, output = strings.Trim(answer, edges), strings.Trim(output, edges)
	return min(len(answer), len(output)) > 2 && (strings.Contains(output, answer) || strings.Contains(answer, output))
}

// hasResults reports whether the calls that open the steps are answered.
func hasResults(steps []record.Step) bool {
	endsTurn := func(step record.Step) bool { return !step.Kind.ByModel() || step.Turn != steps[0].Turn }
	next := slices.IndexFunc(steps, endsTurn)
	return next >= 0 && steps[next].Kind == record.ToolResult
}

func failed(result *record.Step) bool {
	text := strings.ToLower(strings.TrimSpace(result.Text))
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	name, _, hasMessage := strings.Cut(lastLine, ":")
	return result.IsError || strings.Contains(text, "traceback (most recent call last)") ||
		hasMessage && strings.HasSuffix(name, "error") || strings.Contains(lastLine, "unavailable")
}
