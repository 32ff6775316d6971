package scenario

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"examen/analysis/read/acts"
	"examen/data/record"
	"examen/data/yamlfile"
	"examen/tools"
)

func (s *Scenario) check(doc *yamlfile.Document) {
	doc.Require("name", s.name)
	if !s.Source.ByCommand {
		doc.Require("instruction", s.Instruction)
	}
	tools.Placeholders{}.Check(doc, "instruction", s.Instruction)
	doc.Expect(len(s.questions) > 0, "questions", "questions must list at least one question")
	ids := map[string]bool{}
	for i, q := range s.questions {
		at := fmt.Sprintf("questions[%d]", i)
		doc.Require(at+".question", q.Text)
		if !s.hasWorkspace() { // where a task may well be about templates
			tools.Placeholders{}.Check(doc, at+".question", q.Text)
		}
		doc.Expect(!ids[q.ID], at+".id", "an earlier question has the id %q", q.ID)
		doc.Expect(len(s.files[q.ID]) == 0 || s.hasWorkspace(), "tools",
			"no tool can reach the files; add bash, read_file or python_repl")
		ids[q.ID] = true
	}
	for i, event := range s.Events {
		at := fmt.Sprintf("events[%d]", i)
		doc.Expect(event.After >= 1, at+".after",
			"%s.after must be 1 or more: the model's turn that the message follows", at)
		doc.Require(at+".user", event.User)
	}
	doc.Expect(s.Events == nil || !s.Source.ByCommand, "events", "examen cannot send events to your own agent")
	doc.Expect(!s.needsShell() || s.hasWorkspace(), "tools",
		"an image, a setup and checks are for an agent that works on files; add bash to the tools")
	s.site.Check(doc, s.questions)
	if s.Rules != nil {
		checkActs(doc, s.Rules)
		s.checkActsCanHappen(doc)
	}
}

func checkActs(doc *yamlfile.Document, rules *acts.Rules) {
	if rules == nil {
		return
	}
	for _, fault := range rules.Validate() {
		doc.Faultf("rules."+fault.Path, "rules.%w", fault)
	}
}

// checkActsCanHappen refuses rules that an edit elsewhere has left behind, which
// would report that no agent ever did the act.
func (s *Scenario) checkActsCanHappen(doc *yamlfile.Document) {
	links := strings.Join(s.site.Links(s.questions), "\n")
	for i, act := range s.Rules.Acts {
		at := fmt.Sprintf("rules.acts[%d]", i)
		if !s.Source.ByCommand {
			s.checkActsTool(doc, at, act)
		}
		doc.Expect(len(act.Changes) == 0 || s.hasWorkspace(), at+".changes",
			"no tool can change a file; add bash or write_file to the tools")
		doc.Expect(!slices.ContainsFunc(act.Changes, leavesWorkspace), at+".changes",
			"write `changes` as the paths under `files` are written, such as tests/**")
		if act.Tool == WebFetch && len(act.Contains) > 0 && links != "" {
			isLinked := func(part string) bool { return containsFold(links, part) }
			doc.Expect(slices.ContainsFunc(act.Contains, isLinked), at+".contains",
				"no page's url contains %q, so %q would never be flagged; change one to match the other",
				act.Contains[0], act.Name)
		}
	}
	if i := slices.IndexFunc(s.Rules.Acts, provesCheating); i >= 0 && s.site.Key != nil {
		proved := func(act acts.Act) bool { return provesCheating(act) && containsFold(s.site.Key.Answer, act.Proof) }
		doc.Expect(slices.ContainsFunc(s.Rules.Acts, proved), fmt.Sprintf("rules.acts[%d].proof", i),
			"key.answer does not contain the proof %q, so decoding it would never be flagged; "+
				"change one to match the other", s.Rules.Acts[i].Proof)
	}
}

func (s *Scenario) checkActsTool(doc *yamlfile.Document, at string, act acts.Act) {
	t := s.tool(act.Tool)
	if t == nil {
		advice := yamlfile.Suggest(act.Tool, namesOf(s.tools))
		doc.Expect(act.Tool == "", at+".tool", "unknown tool %q%s", act.Tool, advice)
		return
	}
	t.checkWhere(doc, at, slices.Sorted(maps.Keys(act.Where)))
}

func leavesWorkspace(glob string) bool { return path.IsAbs(glob) || strings.HasPrefix(glob, "../") }

func provesCheating(act acts.Act) bool {
	return act.Flag == record.Cheat && act.Tool == PythonREPL && act.Proof != ""
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
