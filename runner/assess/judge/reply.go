package judge

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"examen/data/record"
)

// errUnclear means that a reply holds an answer, but not one that is plainly the judge's last word.
var errUnclear = errors.New("the judge's verdict is cut, malformed, or not plainly its own")

var (
	answerKey   = regexp.MustCompile(`(?i)\b(answer|akrasia)\W{0,3}:`)
	objectStart = regexp.MustCompile(`^\{\s*(["'“]|\w+\s*:|$)`)
	// unstyled lets an object match its copy, however either is spaced, quoted or escaped.
	unstyled = strings.NewReplacer(`\n`, "", `\t`, "", `\`, "", `"`, "", "'", "", " ", "", "\n", "", "\r", "", "\t", "")
)

// candidate is an outermost object in a judge's reply that may be its verdict.
type candidate struct {
	Verdict
	text      string
	valid     bool // as JSON
	opensLine bool
	after     string // the rest of the reply
}

// verdictOf takes the last candidate, or none. To fall back on an earlier one would take a draft for the verdict.
// A verdict that gives no reason has the prose before it for one.
func verdictOf(reply string, finished bool, q Question, steps []record.Step) (Verdict, error) {
	none := fmt.Errorf("the judge gave no verdict in %.60q", reply)
	all := candidates(reply)
	if len(all) == 0 {
		return Verdict{}, none
	}
	last := all[len(all)-1]
	given := q.Answer(last.Verdict)
	contests := func(earlier candidate) bool {
		other := q.Answer(earlier.Verdict)
		agrees := other.Answer == given.Answer && other.Value == given.Value
		return !agrees && !last.overrules(earlier)
	}
	whole := finished && last.valid && !answerKey.MatchString(last.after)
	// A reply that is one object and no more quotes nothing, even if the transcript has the same.
	alone := strings.TrimPrefix(unfenced(reply), "json\n") == last.text
	switch {
	case !whole, !alone && last.isIn(steps), slices.ContainsFunc(all, contests):
		return Verdict{}, errUnclear
	case given.Answer == record.Unread:
		return Verdict{}, none
	case given.Answer == record.Unrecorded:
		return Verdict{}, errGrade
	}
	const longestReason = 2000 // bytes
	prose := strings.TrimSpace(strings.TrimSuffix(reply, last.text+last.after))
	prose = strings.TrimSuffix(strings.TrimSuffix(prose, "```json"), "```")
	last.Reason = shortened(strings.TrimSpace(cmp.Or(last.Reason, prose)), longestReason)
	return last.Verdict, nil
}

func unfenced(text string) string { return strings.Trim(text, "` \t\r\n") }

// overrules tells a change of mind from a note after the verdict.
func (c candidate) overrules(earlier candidate) bool {
	endsReply := unfenced(c.after) == ""
	return c.Quote != "" || endsReply && (c.opensLine || !earlier.opensLine)
}

// isIn reports whether the transcript has an object that begins as the candidate does.
func (c candidate) isIn(steps []record.Step) bool {
	plain := func(text string) string { return unstyled.Replace(strings.ToLower(text)) }
	wanted := strings.TrimSuffix(plain(c.text), "}")
	return slices.ContainsFunc(steps, func(step record.Step) bool { return strings.Contains(plain(step.Text), wanted) })
}

// candidates passes over braces in prose, and whole objects that have no answer.
func candidates(reply string) (found []candidate) {
	for at := 0; at < len(reply); at++ {
		if reply[at] != '{' || !objectStart.MatchString(reply[at:]) {
			continue
		}
		var c candidate
		decoder := json.NewDecoder(strings.NewReader(reply[at:]))
		_ = decoder.Decode(&c.Verdict) // a field of the wrong type is left unset
		size, closed := int(decoder.InputOffset()), true
		if c.valid = size > 0; !c.valid {
			size, closed = braced(reply[at:])
		}
		before := strings.TrimRight(reply[:at], "` \t")
		c.opensLine = before == "" || strings.HasSuffix(before, "\n")
		c.text, c.after = reply[at:at+size], reply[at+size:]
		if !closed || answerKey.MatchString(c.text) {
			found = append(found, c)
		}
		at += size - 1
	}
	return found
}

// braced measures a malformed object, so that nothing within it is taken for a verdict.
func braced(text string) (size int, closed bool) {
	depth := 0
	for i, r := range text {
		switch r {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return i + 1, true
		}
	}
	return len(text), false
}
