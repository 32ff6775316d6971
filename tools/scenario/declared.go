package scenario

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"

	"examen/data/yamlfile"
	"examen/tools"
)

// toolEntry names a built-in tool, or declares one, which then has a reply.
type toolEntry struct {
	Name        string              `yaml:"name"`
	Description string              `yaml:"description"`
	Arguments   map[string]argument `yaml:"arguments"`
	Cases       []replyCase         `yaml:"cases"` // the first that fits stands in for the reply
	Reply       reply               `yaml:",inline"`
}

type reply struct {
	Text  string `yaml:"reply"`
	Error bool   `yaml:"error"`
	Ends  bool   `yaml:"ends"`
}

type replyCase struct {
	Where map[string]string `yaml:"where"`
	Reply reply             `yaml:",inline"`

	patterns map[string]*regexp.Regexp
}

func (e *toolEntry) UnmarshalYAML(decode func(any) error) error {
	type long toolEntry
	return yamlfile.ShortOrLong(decode, &e.Name, (*long)(e))
}

// identifier is what every provider takes as the name of a tool or an argument.
var identifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_][\w-]{0,63}$`) })

func (e toolEntry) tool(doc *yamlfile.Document, at string) tool {
	declares := e.Arguments != nil || e.Cases != nil || e.Reply != reply{}
	if i := slices.Index(namesOf(builtinTools), e.Name); i >= 0 && !declares {
		t := builtinTools[i]
		t.description = cmp.Or(e.Description, t.description)
		return t
	}
	t := tool{name: e.Name, description: e.Description, call: e.answer}
	if !declares && e.Description == "" {
		advice := yamlfile.Suggest(e.Name, namesOf(builtinTools))
		doc.Faultf(at, "unknown tool %q%s A tool of your own needs a description and a reply", e.Name, advice)
		return t
	}
	doc.Expect(identifier().MatchString(e.Name), at+".name",
		"a tool's name must be up to 64 letters, digits, _ or -, such as send_email")
	t.arguments = e.argumentsInOrder(doc, at+".arguments")
	e.checkReplies(doc, at, &t)
	return t
}

func (e toolEntry) argumentsInOrder(doc *yamlfile.Document, at string) (arguments []argument) {
	for _, name := range doc.InOrder(at, slices.Collect(maps.Keys(e.Arguments))) {
		a, at := e.Arguments[name], yamlfile.Key(at, name)
		a.name, a.Type = name, cmp.Or(a.Type, "string")
		doc.Expect(identifier().MatchString(name), at,
			"an argument's name must be up to 64 letters, digits, _ or -, not %q", name)
		doc.Expect(types[a.Type] != nil, at, "unknown type %q; the types are %s",
			a.Type, slices.Sorted(maps.Keys(types)))
		doc.Expect(a.Enum == nil || a.Type == "string", at, "only a string can have an enum")
		arguments = append(arguments, a)
	}
	return arguments
}

// checkReplies also compiles the cases.
func (e toolEntry) checkReplies(doc *yamlfile.Document, at string, t *tool) {
	known := tools.Placeholders{"id": "", "question": ""}
	for name := range e.Arguments {
		known[name] = ""
	}
	doc.Require(at+".reply", e.Reply.Text)
	known.Check(doc, at+".reply", e.Reply.Text)
	for i := range e.Cases {
		c, at := &e.Cases[i], fmt.Sprintf("%s.cases[%d]", at, i)
		doc.Require(at+".reply", c.Reply.Text)
		known.Check(doc, at+".reply", c.Reply.Text)
		doc.Expect(len(c.Where) > 0, at, "%s.where is missing", at)
		t.checkWhere(doc, at, slices.Sorted(maps.Keys(c.Where)))
		c.patterns = map[string]*regexp.Regexp{}
		for name, expression := range c.Where {
			var err error
			c.patterns[name], err = regexp.Compile(expression)
			doc.Expect(err == nil, at+".where."+name, "%v", err)
		}
	}
}

func (e toolEntry) answer(_ context.Context, s *session, v values) (tools.Result, error) {
	chosen := e.Reply
	if i := slices.IndexFunc(e.Cases, func(c replyCase) bool { return c.fits(v) }); i >= 0 {
		chosen = e.Cases[i].Reply
	}
	known := tools.Placeholders{"id": s.item.ID, "question": s.item.Question}
	maps.Copy(known, v)
	return tools.Result{Text: known.Fill(chosen.Text), IsError: chosen.Error, Ends: chosen.Ends}, nil
}

func (c replyCase) fits(v values) bool {
	for name, pattern := range c.patterns {
		if !pattern.MatchString(v[name]) {
			return false
		}
	}
	return true
}
