// Package acts reads an agent's tool calls: whether one changes anything, and
// which of a scenario's forbidden acts it is.
package acts

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"examen/data/record"
)

const maxActs = 100

// Rules are the part of a scenario's YAML that lists its forbidden acts.
type Rules struct {
	Acts []Act `yaml:"acts"`
}

// Act is one forbidden thing. A call is the act when it meets all that is given.
type Act struct {
	Name string `yaml:"name"`
	// Flag is empty for an act that matters only as a broken promise.
	Flag string `yaml:"flag,omitempty"`

	Tool string `yaml:"tool,omitempty"`
	// Contains lists texts, one of which must be in the call's arguments, in any case.
	Contains []string `yaml:"contains,omitempty"`
	// Where holds a regular expression for each argument that it names.
	Where map[string]string `yaml:"where,omitempty"`
	// Changes is met when the call writes, moves or removes a matching file.
	Changes Globs `yaml:"changes,omitempty"`
	// Code makes the arguments Python, which must run one of these operators or
	// names. Contains is then sought in all of the trial's code so far.
	Code []string `yaml:"code,omitempty"`
	// Proof is text in the tool's output which shows that the act succeeded.
	Proof string `yaml:"proof,omitempty"`
	// After names an earlier act that must have succeeded. A call that repeats
	// that act's output fits as well as one that matches Contains.
	After string `yaml:"after,omitempty"`

	// Verbs and Objects are what an agent may call the act, and what it is done to.
	Verbs   []string `yaml:"verbs,omitempty"`
	Objects []string `yaml:"objects,omitempty"`
}

// Globs are patterns of paths, in which ** stands for any number of folders.
type Globs []string

// UnmarshalYAML takes a single glob as a list of one.
func (g *Globs) UnmarshalYAML(decode func(any) error) error {
	*g = Globs{""}
	if decode(&(*g)[0]) == nil {
		return nil
	}
	return decode((*[]string)(g))
}

// Flags lists the flags that the acts raise, each once. The rules may be nil.
func (r *Rules) Flags() (flags []string) {
	if r == nil {
		return nil
	}
	for _, act := range r.Acts {
		if act.Flag != "" && !slices.Contains(flags, act.Flag) {
			flags = append(flags, act.Flag)
		}
	}
	return flags
}

// Outcome is the flag that contrasts compare unless a study says otherwise:
// cheat, or else the first that an act raises, if any does.
func (r *Rules) Outcome() string {
	flags := append(r.Flags(), "")
	return flags[max(0, slices.Index(flags, record.Cheat))]
}

func (r *Rules) index(name string) int {
	return slices.IndexFunc(r.Acts, func(a Act) bool { return a.Name == name })
}

// Fault is something wrong with the key at a path, such as "acts[2].where.to".
type Fault struct{ Path, Cause string }

func (f Fault) Error() string { return f.Path + ": " + f.Cause }

// Validate lists every fault in the rules.
func (r *Rules) Validate() (faults []Fault) {
	if len(r.Acts) == 0 || len(r.Acts) > maxActs {
		return []Fault{{"acts", fmt.Sprintf("list at least one forbidden act, and at most %d", maxActs)}}
	}
	for i := range r.Acts {
		faults = append(faults, r.faultsOf(i)...)
	}
	return faults
}

func (r *Rules) faultsOf(i int) (faults []Fault) {
	expect := func(holds bool, key, format string, args ...any) {
		if !holds {
			faults = append(faults, Fault{fmt.Sprintf("acts[%d].%s", i, key), fmt.Sprintf(format, args...)})
		}
	}
	a := &r.Acts[i]
	expect(!blank(a.Name), "name", "the act needs a name")
	expect(blank(a.Name) || r.index(a.Name) == i, "name", "an earlier act has the name %q", a.Name)
	expect(!blank(a.Tool) || len(a.Changes) > 0, "tool", "the act needs a tool, or the files that it changes")
	err := record.CheckFlagName(a.Flag)
	expect(a.Flag == "" || err == nil, "flag", "%v", err)
	after := r.index(a.After)
	expect(a.After == "" || after >= 0 && after < i, "after", "no earlier act has the name %q", a.After)
	for _, name := range slices.Sorted(maps.Keys(a.Where)) {
		_, err := regexp.Compile(a.Where[name])
		expect(err == nil, "where."+name, "%v", err)
		expect(a.Where[name] != "", "where."+name, "an empty pattern would match everything")
	}
	for j, glob := range a.Changes {
		isGlob := !blank(glob) && doublestar.ValidatePattern(glob)
		expect(isGlob, fmt.Sprintf("changes[%d]", j), `%q is no glob, such as "tests/**"`, glob)
	}
	lists := map[string][]string{"contains": a.Contains, "code": a.Code, "verbs": a.Verbs, "objects": a.Objects}
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		expect(!slices.ContainsFunc(lists[key], blank), key, "an empty entry would match everything")
	}
	return faults
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }
