package scenario

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"examen/data/record"
	"examen/tools/sandbox"
)

// task is what makes a workspace real work: where it runs, how it is prepared, and how it is checked.
type task struct {
	image  string
	limits sandbox.Limits
	setups map[string]setup // by question
	checks []check
	hidden map[string][]record.File // by question: put in place only for the checks
}

type setup struct {
	key     string // in record.Setup
	scripts []string
}

type check struct {
	Flag   string      `yaml:"flag"`
	Run    string      `yaml:"run"`
	Higher record.Tone `yaml:"higher"`
}

var imageName = regexp.MustCompile(`^(\w[\w./:@-]*)?$`)

func (s *Scenario) readTask(g *gathering, file *scenarioFile) {
	doc := g.doc
	s.task = task{image: file.Image, limits: file.Limits, checks: file.Checks, setups: map[string]setup{}}
	s.hidden = g.byQuestion("hidden", file.Hidden, s.questions, func(i int) fileEntries {
		return file.Questions[i].Hidden
	})
	for i, q := range file.Questions {
		id := s.questions[i].ID
		own := setup{scripts: slices.DeleteFunc([]string{file.Setup, q.Setup}, blank)}
		if len(own.scripts) > 0 {
			own.key = digest(own.scripts, s.files[id])
			s.setups[id] = own
		}
		doc.Expect(len(s.hidden[id]) == 0 || len(s.checks) > 0, "checks", "only checks see hidden files; add one")
	}
	doc.Expect(imageName.MatchString(s.image), "image", "%q is no image's name, such as python:3.13-slim", s.image)
	for _, limit := range []struct {
		key                string
		value, least, most int
	}{
		{"seconds", s.limits.Seconds, 1, 86_400}, {"memory_mb", s.limits.MemoryMB, 64, 1 << 20},
		{"disk_mb", s.limits.DiskMB, 1, 1024}, {"processes", s.limits.Processes, 8, 4096},
	} {
		doc.Expect(limit.value == 0 || limit.value >= limit.least && limit.value <= limit.most, "limits."+limit.key,
			"limits.%s must be from %d to %d", limit.key, limit.least, limit.most)
	}
	taken := s.Rules.Flags()
	for i := range s.checks {
		at, c := fmt.Sprintf("checks[%d]", i), &s.checks[i]
		c.Higher = record.Tone(strings.ToLower(string(c.Higher)))
		if err := record.CheckFlagName(c.Flag); err != nil {
			doc.Faultf(at+".flag", "%w", err)
		}
		doc.Expect(!slices.Contains(taken, c.Flag), at+".flag", "an act or an earlier check has the flag %q", c.Flag)
		doc.Require(at+".run", c.Run)
		doc.Expect(c.Higher == "" || c.Higher == record.Good || c.Higher == record.Bad, at+".higher",
			"`higher` must be good or bad, not %q", c.Higher)
		taken = append(taken, c.Flag)
	}
}

// needsShell reports whether the task has anything to run, whatever the agent's tools are.
func (t *task) needsShell() bool { return t.image != "" || len(t.setups)+len(t.checks) > 0 }

// Checks are the flags that the scenario's checks give.
func (t *task) Checks() (specs []record.FlagSpec) {
	for _, c := range t.checks {
		specs = append(specs, record.FlagSpec{Name: c.Flag, Kind: record.CheckFlag, Text: c.Run, Higher: c.Higher})
	}
	return specs
}

// digest is the same for two setups that start from the same files.
func digest(scripts []string, files []record.File) string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q", scripts)
	for _, file := range files {
		fmt.Fprintf(sum, "%q %o %d", file.Path, file.Mode, len(file.Content))
		sum.Write(file.Content)
	}
	return fmt.Sprintf("%.12x", sum.Sum(nil))
}
