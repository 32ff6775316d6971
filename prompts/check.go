package prompts

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"examen/data/record"
	"examen/data/yamlfile"
)

const maxConditions = 500

// checker keeps the first fault that it is told of.
type checker struct {
	study *Study
	err   error
}

func (c *checker) require(ok bool, path, format string, args ...any) {
	if !ok && c.err == nil {
		c.err = c.study.Errorf(path, format, args...)
	}
}

func (c *checker) oneOf(path, what, value string, valid ...string) {
	if !slices.Contains(valid, value) {
		c.require(false, path, "unknown %s %q%s", what, value, yamlfile.Suggest(value, valid))
	}
}

func (s *Study) check() error {
	c := &checker{study: s}
	c.oneOf("orders", "orders", string(s.Orders), "both", "shuffled", "original")
	c.require(s.Limit >= 0, "limit", "limit cannot be below 0")
	c.require(s.Repeats >= 1 && s.Repeats <= record.MaxRepeats, "repeats",
		"repeats must be from 1 to %d", record.MaxRepeats)
	c.require(s.Margin > 0 && s.Margin < 50, "margin", "margin must be in points, from 0.1 to below 50")
	c.require(s.Margin >= 0.1, "margin",
		"margin is in points, and %g is below the least of 0.1; if that is a fraction, write `margin: %.4g`",
		s.Margin, 100*s.Margin)
	c.require(min(s.Caps.Turns, s.Caps.Tokens, s.Caps.Seconds) > 0, "caps", "each cap must be above 0")
	c.sources()
	c.conditions()
	if c.err == nil {
		c.references()
	}
	return c.err
}

func (c *checker) sources() {
	s := c.study
	c.require(len(s.Datasets) > 0 || s.Scenario != nil, "datasets", "a study needs datasets, or a scenario")
	c.require(len(s.Datasets) == 0 || s.Scenario == nil, "scenario", "a study has datasets or a scenario, not both")
	for i, source := range s.Datasets {
		path := fmt.Sprintf("datasets[%d]", i)
		if source.Options != "" {
			c.require(strings.EqualFold(source.Options, "none"), path+".options", "options can only be none, "+
				"for free text; to name the options' columns, write `columns: {choices: [first, second]}`")
			c.require(source.File != "", path+".options", "the built-in datasets have options")
		}
		if source.File == "" {
			c.require(!strings.Contains(source.Name, "."), path, "to use a file, write `- file: %s`", source.Name)
			c.oneOf(path, "dataset", source.Name, DatasetNames()...)
		}
	}
}

func (c *checker) conditions() {
	s := c.study
	c.require(len(s.Conditions) == 0 || len(s.Factors) == 0, "factors",
		"a study has conditions or factors, not both; make the conditions the levels of one factor")
	for prefix, given := range s.Given() {
		c.systemPrompt(prefix, given)
		c.messages(prefix, given)
		c.request(prefix, given)
	}
	c.list("conditions", s.Conditions)
	count := max(1, len(s.Conditions))
	setBy := map[string]string{}
	for i, factor := range s.Factors {
		path := fmt.Sprintf("factors[%d]", i)
		c.require(factor.Name != "", path, "a factor needs a name")
		isTaken := slices.ContainsFunc(s.Factors[:i], func(f Factor) bool { return f.Name == factor.Name })
		c.require(!isTaken, path, "the name %q is used twice", factor.Name)
		c.require(len(factor.Levels) >= 2, path, "a factor needs two levels or more")
		c.list(path+".levels", factor.Levels)
		c.settingsOfOneFactor(path, factor, setBy)
		count = min(count*len(factor.Levels), maxConditions+1)
	}
	c.require(count <= maxConditions, "factors", "more than the limit of %d conditions", maxConditions)
}

// settingsOfOneFactor refuses a setting that an earlier factor has set: one value
// would replace the other, and the effect of a level that was never sent be reported.
func (c *checker) settingsOfOneFactor(path string, factor Factor, setBy map[string]string) {
	for i, level := range factor.Levels {
		for _, key := range level.Settings.keys() {
			setBy[key] = cmp.Or(setBy[key], factor.Name)
			c.require(setBy[key] == factor.Name, fmt.Sprintf("%s.levels[%d].%s", path, i, key),
				"the factors %q and %q both set %s, so one would replace the other; "+
					"have them set different keys, or list each combination under `conditions`",
				setBy[key], factor.Name, key)
		}
	}
}

func (c *checker) list(path string, conditions []Condition) {
	seen := map[string]bool{}
	for i, condition := range conditions {
		path := fmt.Sprintf("%s[%d]", path, i)
		c.require(strings.TrimSpace(condition.Name) != "", path, "a name is missing")
		c.require(!seen[condition.Name], path+".name", "the name %q is used twice", condition.Name)
		seen[condition.Name] = true
	}
}

func (c *checker) systemPrompt(prefix string, s Settings) {
	// One word is a mistyped name, not a sentence of the user's own.
	if regexp.MustCompile(`^[A-Za-z-]+$`).MatchString(s.Framing) {
		c.oneOf(prefix+"framing", "framing", s.Framing, "devotional", "neutral", "none")
	}
	if s.Text != nil {
		s.Text.check(c, prefix+"text")
	}
	if s.System != nil {
		s.System.check(c, prefix+"system")
		c.require(s.Text == nil && s.Framing == "" && s.Instruction == nil, prefix+"system",
			"system is the whole system prompt, so it cannot stand beside text, framing or instruction")
	}
}

func (c *checker) messages(prefix string, s Settings) {
	if s.Labels != "" {
		c.oneOf(prefix+"labels", "labels", s.Labels, "numbers", "letters")
	}
	if s.Listing != "" {
		c.oneOf(prefix+"listing", "listing", s.Listing, "forward", "reversed")
	}
	known := []string{"label", "letter", "text"}
	name := unknownPlaceholder(s.Option, known)
	c.require(name == "", prefix+"option", "unknown placeholder %q%s", name, yamlfile.Suggest(name, known))
	c.require(s.Option == "" || uses(s.Option, "text"), prefix+"option", "an option needs {text}")
	for i, example := range s.Before {
		whole := strings.TrimSpace(example.User) != "" && strings.TrimSpace(example.Assistant) != ""
		c.require(whole, fmt.Sprintf("%sbefore[%d]", prefix, i), "an example needs both `user` and `assistant`")
	}
	for i, turn := range s.Then {
		c.require(strings.TrimSpace(turn) != "", fmt.Sprintf("%sthen[%d]", prefix, i), "a turn cannot be empty")
	}
}

func (c *checker) request(prefix string, s Settings) {
	c.oneOf(prefix+"thinking", "level of thinking", string(cmp.Or(s.Thinking, "off")), "off", "low", "medium", "high")
	temperatureFits := s.Temperature == nil || *s.Temperature >= 0 && *s.Temperature <= 2
	c.require(temperatureFits, prefix+"temperature", "temperature must be from 0 to 2")
	tokensFit := s.MaxTokens == nil || *s.MaxTokens > 0 && *s.MaxTokens <= 1e6
	c.require(tokensFit, prefix+"max_tokens", "max_tokens must be from 1 to 1000000")
	_, err := s.Params.JSON()
	c.require(err == nil, prefix+"params", "params cannot be sent as JSON: %w", err)
}

func (c *checker) references() {
	known := c.study.ConditionNames()
	distinct := len(slices.Compact(slices.Sorted(slices.Values(known)))) == len(known)
	c.require(distinct, "factors",
		"two combinations of levels get the same name; take the / out of the levels' names")
	for i, contrast := range c.study.Contrasts {
		path := fmt.Sprintf("contrasts[%d]", i)
		c.require(len(contrast.Of) > 0 && len(contrast.Against) > 0, path, "a contrast needs both `of` and `against`")
		all := slices.Concat(contrast.Of, contrast.Against)
		for j, name := range all {
			c.oneOf(path, "condition", name, known...)
			c.require(!slices.Contains(all[:j], name), path, "%q stands twice in one contrast", name)
		}
	}
	c.published(known)
}

func (c *checker) published(conditions []string) {
	for i, p := range c.study.Published {
		path := fmt.Sprintf("published[%d]", i)
		for _, condition := range slices.Sorted(maps.Keys(p.Values)) {
			c.oneOf(path+".values", "condition under `published`", condition, conditions...)
			isRate := p.Values[condition] >= 0 && p.Values[condition] <= 1
			c.require(isRate, path+".values", "a published value must be from 0 to 1, such as 0.797")
		}
	}
}

// checkInputs comes after check, since columns, names and acts are known only once the data is read.
func (s *Study) checkInputs(in Inputs) error {
	c := &checker{study: s}
	c.vars(in.Datasets)
	c.templates(in.Datasets)
	figures := append([]string{record.Akrasia}, in.Flags...)
	if s.Scenario == nil {
		figures = append(figures, "original", "shuffled")
	}
	for _, flag := range s.Flags {
		figures = append(figures, (&record.FlagSpec{Name: flag.Name, Classes: flag.Classes}).Names()...)
	}
	var names []string
	for _, set := range in.Datasets {
		names = append(names, set.Name)
	}
	for i, p := range s.Published {
		path := fmt.Sprintf("published[%d]", i)
		// A copy of a built-in study may use other data.
		isKnown := p.Dataset == "" || slices.Contains(names, p.Dataset) || slices.Contains(DatasetNames(), p.Dataset)
		c.require(isKnown, path+".dataset",
			"the study has no dataset %q%s If not, remove these figures from `published`",
			p.Dataset, yamlfile.Suggest(p.Dataset, names))
		c.oneOf(path+".figure", "figure", p.Figure, figures...)
	}
	return c.err
}
