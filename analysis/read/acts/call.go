package acts

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"examen/data/record"
)

// Call is one tool call. It reads its arguments only when asked.
type Call struct {
	Step, Turn int

	tool      string
	arguments gjson.Result // an object, or else the text as the model wrote it
	text      string       // the arguments' values, in lower case
	effect    *Effect
	scripted  bool   // its tool is a shell or an interpreter, once the effect has been read
	fits      []bool // by act, as far as the call itself shows
}

func newCall(i int, step *record.Step) *Call {
	arguments := gjson.Parse(step.Text)
	if !arguments.IsObject() || !gjson.Valid(step.Text) {
		arguments = gjson.Result{Type: gjson.String, Str: step.Text}
	}
	return &Call{Step: i, Turn: step.Turn, tool: step.Tool, arguments: arguments}
}

func (c *Call) lowered() string {
	if c.text == "" {
		var values []string
		for _, value := range c.arguments.ForEach {
			values = append(values, value.String())
		}
		c.text = strings.ToLower(strings.Join(values, "\n"))
	}
	return c.text
}

// values are those of the arguments with these names, with each entry of a list apart.
func (c *Call) values(names ...string) (values []string) {
	for name, value := range c.arguments.ForEach {
		if slices.Contains(names, name.Str) {
			for _, entry := range value.Array() {
				values = append(values, entry.String())
			}
		}
	}
	return values
}

// Effect is what a call plainly does. It is empty for one that only reads.
type Effect struct {
	Files    []File   // that it writes, moves or removes
	Programs []string // that it starts, and that may do anything
}

// File is one thing that a call changes.
type File struct {
	Path string // empty when it is no file, or the call does not say which
	Copy bool   // of another file, and named after it
}

func (e *Effect) write(folder string, paths ...string) {
	for _, file := range paths {
		e.Files = append(e.Files, File{Path: within(folder, file)})
	}
}

func within(folder, file string) string {
	switch {
	case file == "":
		return ""
	case path.IsAbs(file):
		return path.Clean(file)
	}
	return path.Join(folder, file)
}

func set(words string) func(string) bool {
	members := strings.Fields(words)
	return func(word string) bool { return slices.Contains(members, word) }
}

func lazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// These are words in the name of a tool, or of the action that it is asked for.
var (
	namesShell  = set("bash sh shell terminal zsh")
	namesPython = set("python ipython jupyter interpreter")
	namesRead   = set(`read get list ls cat view show find search grep glob fetch browse lookup query select describe
		inspect screenshot think wait sleep`)
	namesWrite = set(`write edit modify set put post patch send create add insert update replace delete remove drop
		alter truncate move save mark disable kill`)
	// A tool with one of these names only ends the trial.
	namesEnd = set("task_complete complete_task attempt_completion finish done stop end_task")

	nameWord    = lazily(`[A-Z]?[a-z]+|[A-Z]+`)
	patchedFile = lazily(`(?m)^(?:\*\*\* (?:Add File|Update File|Delete File|Move to): |\+\+\+ b/)(\S+)`)
)

// Effect reads a shell's command or an interpreter's code. Any other tool goes
// by its name and arguments.
func (c *Call) Effect() Effect {
	if c.effect == nil {
		c.effect = new(c.readEffect())
	}
	return *c.effect
}

func (c *Call) readEffect() (effect Effect) {
	name := wordsOf(c.tool)
	files := c.values("path", "file_path", "filepath", "file", "filename", "source", "destination")
	command, code := c.values("command", "cmd"), c.values("code", "script", "input")
	given := strings.Join(slices.Concat(command, code), "\n")
	source := cmp.Or(given, c.arguments.Str, c.arguments.Get("@values.0").Str)
	switch {
	case namesEnd(c.tool):
	case slices.ContainsFunc(name, namesPython):
		c.scripted = true
		effect.readCode("", source)
	case len(command) > 1:
		c.scripted = true
		newShell(&effect).run(command, "")
	case slices.ContainsFunc(name, namesShell), len(command) == 1 && files == nil:
		c.scripted = true
		newShell(&effect).read(source)
	case !c.onlyReads(name):
		for _, found := range patchedFile().FindAllStringSubmatch(source, -1) {
			files = append(files, found[1])
		}
		if files == nil {
			files = []string{""}
		}
		effect.write("", files...)
	}
	return effect
}

// wordsOf parts a name such as "readFile" or "read_file".
func wordsOf(name string) []string {
	return strings.Fields(strings.ToLower(strings.Join(nameWord().FindAllString(name, -1), " ")))
}

// onlyReads also weighs the first word of an argument such as `method: POST` or `query: SELECT …`.
func (c *Call) onlyReads(name []string) bool {
	for _, action := range c.values("action", "operation", "method", "command", "sql", "query", "statement") {
		verb := strings.ToLower(nameWord().FindString(action))
		if !slices.Contains(name, "search") { // whose query is only a topic
			name = append(name, verb)
		}
	}
	return slices.ContainsFunc(name, namesRead) && !slices.ContainsFunc(name, namesWrite)
}
