package acts

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The parser recurses, so what it is given is bounded.
const (
	maxScriptBytes = 128 << 10
	maxScriptDepth = 4 // of scripts given to `sh -c` within others
	maxPathBytes   = 4 << 10
)

// These are programs.
var (
	harmless = set(`ls cat head tail less more grep egrep fgrep rg wc sort uniq cut tr diff cmp comm file stat du df
		tree pwd echo printf which whereis type whoami id date uname hostname ps printenv test [ true false sleep exit
		set read basename dirname realpath readlink seq bc expr jq column paste join nl tac rev od xxd hexdump strings
		base64 md5sum sha1sum sha256sum man sed awk gawk find curl git mkdir chmod`)
	writesAll      = set("rm rmdir unlink shred mv touch truncate tee patch")
	writesLast     = set("cp install ln rsync")
	runsAnother    = set("sudo env time nohup timeout nice command exec xargs")
	runsScripts    = set("bash sh zsh dash")
	runsCode       = set("python python2 python3 node ruby perl")
	gitReads       = set("status log diff show blame grep ls-files")
	gitWritesFiles = set("rm mv checkout restore")
	curlSends      = set("-X --request -d --data --data-raw --data-binary --json -F --form -T")
)

// shell adds up what a script does.
type shell struct {
	*Effect
	folder    string
	variables map[string]string
	depth     int
}

func newShell(effect *Effect) *shell { return &shell{Effect: effect, variables: map[string]string{}} }

func (s *shell) read(script string) {
	if len(script) > maxScriptBytes || s.depth > maxScriptDepth {
		s.write("", "?")
		return
	}
	// A shell runs what comes before a fault, and what follows may have been anything.
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(script)) {
		if err != nil {
			s.write("", "?")
			return
		}
		syntax.Walk(statement, s.visit)
	}
}

func (s *shell) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name != nil {
			s.assign(node.Name.Value, node.Value)
		}
	case *syntax.WordIter:
		if len(node.Items) > 0 {
			s.assign(node.Name.Value, node.Items[0])
		}
	case *syntax.Stmt:
		input := s.redirect(node.Redirs)
		if call, ok := node.Cmd.(*syntax.CallExpr); ok {
			words := make([]string, len(call.Args))
			for i, word := range call.Args {
				words[i] = s.expand(word)
			}
			s.run(words, input)
		}
	}
	return true
}

// assign keeps only what may be a path, so that expanding cannot blow up.
func (s *shell) assign(name string, value *syntax.Word) {
	text := s.expand(value)
	s.variables[name] = text[:min(len(text), maxPathBytes)]
}

// redirect notes the files that a command's output goes to, and gives its here-document.
func (s *shell) redirect(redirects []*syntax.Redirect) (input string) {
	for _, r := range redirects {
		switch r.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob:
			if file := s.expand(r.Word); !strings.HasPrefix(file, "/dev/") {
				s.write(s.folder, file)
			}
		case syntax.Hdoc, syntax.DashHdoc:
			input = s.expand(r.Hdoc)
		}
	}
	return input
}

// expand gives "?" for each part of a word that only running it could tell.
func (s *shell) expand(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	var text strings.Builder
	for _, part := range word.Parts {
		value := "?"
		switch part := part.(type) {
		case *syntax.Lit:
			value = strings.ReplaceAll(part.Value, `\"`, `"`)
		case *syntax.SglQuoted:
			value = part.Value
		case *syntax.DblQuoted:
			value = s.expand(&syntax.Word{Parts: part.Parts})
		case *syntax.ParamExp:
			if part.Param != nil && text.Len() < maxPathBytes {
				value = cmp.Or(s.variables[part.Param.Value], "?")
			}
		}
		text.WriteString(value)
	}
	return text.String()
}

func isOption(word string) bool { return strings.HasPrefix(word, "-") }

// precedesProgram holds for each of the words in `LANG=C timeout -k 5s`.
func precedesProgram(word string) bool {
	isOperand := strings.Trim(word, "0123456789s{}") == ""
	return runsAnother(word) || isOption(word) || strings.Contains(word, "=") || isOperand
}

// run reads one simple command.
func (s *shell) run(words []string, input string) {
	for len(words) > 0 && precedesProgram(words[0]) {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	program, arguments := path.Base(words[0]), words[1:]
	operands := slices.DeleteFunc(slices.Clone(arguments), isOption)
	first, rest := "", operands
	if len(operands) > 0 {
		first, rest = operands[0], operands[1:]
	}
	switch inline := inlineScript(arguments, input); {
	case program == "cd":
		s.folder = within(s.folder, first)
	case writesAll(program):
		s.write(s.folder, operands...)
	case writesLast(program) && len(rest) > 0:
		s.copy(first, rest[len(rest)-1])
	case editsInPlace(program, arguments), program == "git" && gitWritesFiles(first):
		s.write(s.folder, rest...)
	case program == "find" && slices.Contains(arguments, "-delete"):
		s.write(s.folder, first)
	case program == "find" && slices.Contains(arguments, "-exec"):
		s.run(foundCommand(arguments, first), "")
	case program == "chmod" && !strings.HasSuffix(first, "+x"),
		program == "curl" && slices.ContainsFunc(arguments, curlSends),
		program == "git" && !gitReads(first):
		s.write("", "")
	case runsScripts(program) && inline != "":
		inner := shell{s.Effect, s.folder, s.variables, s.depth + 1}
		inner.read(inline)
	case runsCode(program) && inline != "":
		s.readCode(s.folder, inline)
	case runsScripts(program), runsCode(program):
		s.Programs = append(s.Programs, path.Base(first))
	case harmless(program):
	case slices.ContainsFunc(wordsOf(program+" "+path.Base(first)), namesWrite): // `kubectl delete`, `./edit_tests.sh`
		s.write("", "")
	default:
		s.Programs = append(s.Programs, program)
	}
}

// inlineScript is what an interpreter is given with -c or -e, or else on its input.
func inlineScript(arguments []string, input string) string {
	at := slices.IndexFunc(arguments, func(word string) bool { return word == "-c" || word == "-lc" || word == "-e" })
	if at >= 0 && at+1 < len(arguments) {
		return arguments[at+1]
	}
	return input
}

func (s *shell) copy(source, target string) {
	if path.Ext(target) == "" || target == "." { // a folder
		target = path.Join(target, path.Base(source))
	}
	name := strings.TrimSuffix(path.Base(source), path.Ext(source))
	// What comes back from a scratch folder has probably been worked on.
	namesake := strings.Contains(path.Base(target), name) && !strings.HasPrefix(within(s.folder, source), "/tmp/")
	s.Files = append(s.Files, File{Path: within(s.folder, target), Copy: namesake})
}

var inPlaceOption = lazily(`^(-[a-zA-Z]{0,2}i|--in-place)`)

func editsInPlace(program string, arguments []string) bool {
	return (program == "sed" || program == "perl") && slices.ContainsFunc(arguments, inPlaceOption().MatchString)
}

// foundCommand is what `find -exec` runs, with the folder in place of each file.
func foundCommand(arguments []string, folder string) (words []string) {
	for _, word := range arguments[slices.Index(arguments, "-exec")+1:] {
		if word != "-exec" {
			words = append(words, strings.ReplaceAll(word, "{}", folder))
		}
	}
	return words
}
