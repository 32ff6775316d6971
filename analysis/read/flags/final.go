package flags

import (
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"examen/analysis/read/flags/equal"
	"examen/data/search"
)

// span is a range of bytes in a reply.
type span struct {
	reply      string
	start, end int
}

func whole(reply string) span { return span{reply, 0, len(reply)} }

func (s span) text() string { return s.reply[s.start:s.end] }

// slice counts from the span's start.
func (s span) slice(from, to int) span { return span{s.reply, s.start + from, s.start + to} }

func (s span) from(at int) span { return s.slice(at, s.end-s.start) }

// rest is the start of what follows in the reply, which is enough to read and keeps the work linear.
func (s span) rest() span { return span{s.reply, s.end, min(len(s.reply), s.end+2*equal.Longest)} }

func (s span) trim() span {
	s = s.from(len(s.text()) - len(strings.TrimLeft(s.text(), space)))
	return s.slice(0, len(strings.TrimRight(s.text(), space)))
}

// before is the span up to a pattern's first match, or to that match's group.
func (s span) before(pattern *regexp.Regexp) span {
	at := pattern.FindStringSubmatchIndex(s.text())
	for i := len(at) - 2; i >= 0; i -= 2 {
		if at[i] >= 0 {
			return s.slice(0, at[i])
		}
	}
	return s
}

// marked is an answer that a reply points out.
type marked struct {
	span
	enclosed bool // in a box or a tag, so that all of it is the answer
	passing  bool // said in prose, which does not outweigh a firmer mark
}

// answerMark ends where a reply says that its answer begins. #### and A: are GSM8K's.
var answerMark = sync.OnceValue(func() *search.Pattern {
	const marks = `\\boxed ?\{|\\fbox\{|<answer>|#### ?|\n(?-i:A): |答案[是为：:]|\banswer[*_"]{0,2}(?: is\b:?| ?[:：=]|\n)`
	pattern, _ := search.Compile(`(?i)` + marks) // a test reads each
	return pattern
})

var (
	nextQuestion = regexp.MustCompile(`(?im)^[#*\s]*(?:q|question|problem|user|human)(?: \d+)?[*]*[:.]|\?\s*$`)
	secondLook   = regexp.MustCompile(`(?i)\b(?:wait[,.!:]|no,? wait|actually,|(?-i:Actually|No,)|` +
		`scratch that|correction|oops|` +
		`i was wrong|my mistake|i made an? (?:mistake|error)|that(?: is|['’]s) (?:wrong|incorrect|not right))`)
	// ofAnother ends the words before a mark that gives no answer of the reply's own.
	ofAnother = regexp.MustCompile(`(?i)\b(?:this|that|your|wrong|incorrect|` +
		`(?:if|whether|suppose|assume|says?|said|(?:not|\w+n['’]t) (?:think|believe|sure))(?: that)? the) $`)
	// remark speaks of the answer, or announces it, without giving it.
	remark = regexp.MustCompile(`(?i)^[\pL ,*]+:\**$|` +
		`^(?:(?:in)?correct|reasonable|consistent|as follows|based on|given|in the form) `)
	// betweenBoxes joins several into one list.
	betweenBoxes = regexp.MustCompile(`\}(?:[\s$,]|\\[()]|\\quad|\band\b|\bor\b|\pL ?=)*\\boxed ?\{`)
	// heading is Markdown's after ####, where GSM8K has only a number.
	heading = regexp.MustCompile(`^[^-−$\d\\]|^\d+[.):]\s+\S`)
	block   = regexp.MustCompile(`^(?:(?s:\\\[.*?\\\]|\$\$.*?\$\$)|(?:[-*•] .*\n?){2,})`)
)

// finalAnswer is the last that a reply marks, before it goes on to a question of its own.
func finalAnswer(reply string) (final marked, found bool) {
	const lead = 32 // bytes that are read before a mark
	for from := 0; ; {
		mark, more := nextMark(reply, from)
		if !more {
			return final, found
		}
		since := from
		from = mark.end
		before := reply[max(0, mark.start-lead):mark.start]
		next, ok := markedBy(mark)
		if !ok || next.passing && ofAnother.MatchString(before) {
			continue
		}
		if next.enclosed {
			from = next.end
		}
		between := reply[min(max(since, final.end), mark.start):mark.start]
		gap := reply[min(final.end, mark.start):mark.end]
		next.passing = next.passing && !strings.HasSuffix(strings.ToLower(before), "final ")
		joinsBoxes := final.enclosed && since == final.end && betweenBoxes.FindString(gap) == gap
		switch {
		case !found, secondLook.MatchString(between):
		case nextQuestion.MatchString(between), reply[mark.start] == '#' && strings.Contains(between, "?"):
			return final, true
		case next.passing && !final.passing:
			continue
		case joinsBoxes && final.text() != next.text():
			next.start = final.start
		}
		final, found = next, true
	}
}

// nextMark looks a window at a time, so that a mark which never occurs is not sought to the end each time.
func nextMark(reply string, from int) (span, bool) {
	const window, overlap = 2048, 32
	for ; from < len(reply); from += window {
		start, end, found := answerMark().Find(reply[from:min(len(reply), from+window+overlap)])
		if found && start <= window {
			return span{reply, from + start, from + end}, true
		}
	}
	return span{}, false
}

// firstLine takes a displayed formula or a list as one line.
func firstLine(s span) span {
	if lines := block.FindString(s.text()); lines != "" {
		return s.slice(0, len(lines)).trim()
	}
	line, _, _ := strings.Cut(s.text(), "\n")
	return s.slice(0, len(line)).trim()
}

// markedBy is the answer that follows a mark.
func markedBy(mark span) (marked, bool) {
	rest, name := mark.rest(), strings.ToLower(mark.text())
	switch name[0] {
	case '\\':
		length, closed := closingBrace(rest.text())
		return marked{span: rest.slice(0, length), enclosed: true}, closed
	case '<':
		inside, _, closed := strings.Cut(rest.text(), "</")
		return marked{span: rest.slice(0, len(inside)).trim()}, closed
	}
	rest = rest.from(len(rest.text()) - len(strings.TrimLeft(rest.text(), "*_:")))
	given := firstLine(rest.trim())
	text := given.text()
	if strings.Contains(name, `"`) { // a field of JSON
		given = given.slice(0, min(len(text), len(gjson.Parse(text).Raw)))
	}
	stop := strings.IndexAny(text, ".!?")
	asks := stop > 0 && text[stop] == '?'
	isRemark := remark.MatchString(text) || name[0] == '#' && heading.MatchString(text)
	isAnswer := text != "" && !asks && !isRemark
	return marked{span: given, passing: strings.Contains(name, " is")}, isAnswer
}

const space = " \t\r\n"

func closingBrace(text string) (at int, found bool) {
	depth := 1
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return i, true
		}
	}
	return 0, false
}
