package inspect

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"examen/data/record"
)

// maxLabel bounds a target or an answer, which some scorers fill with a whole essay.
const maxLabel = 100

// scoreName is a figure in a log's results. Its name differs from its scorer's
// when the scorer gives several values.
type scoreName struct {
	Name   string `json:"name"`
	Scorer string `json:"scorer"`
}

// scoreOf finds a sample's score by the log's headline scorer, and its value.
func (h *header) scoreOf(scores []byte) (score, value gjson.Result) {
	all := gjson.ParseBytes(scores)
	if !all.IsObject() {
		return score, value
	}
	headline := h.headline()
	score = member(all, headline.Scorer)
	value = score.Get("value")
	if value.IsObject() {
		value = member(value, headline.Name)
	}
	return score, value
}

// score gives the trial the outcome of the log's headline scorer.
func (s *sample) score(t *record.Trial, h *header) {
	t.Target = label(strings.Join(texts(s.Target), ", "), t.Options)
	if s.Error != nil {
		t.Outcome, t.Error = record.Failed, cmp.Or(s.Error.Message, "the sample failed")
		return
	}
	if s.Invalidation != nil {
		reason := cmp.Or(s.Invalidation.Reason.Trimmed(), "no reason was given")
		t.Outcome, t.Error = record.Failed, "invalidated: "+reason
		return
	}
	if h.scoring == noScores {
		return
	}
	score, value := h.scoreOf(s.Scores)
	t.AnswerGiven, t.Error = true, ""
	t.Answer = label(score.Get("answer").String(), t.Options)
	switch credit, ok := creditOf(value); {
	case !ok || h.scoring == otherScores:
		t.Outcome = record.Unscored
	case credit == 1:
		t.Outcome = record.Right
	case len(t.Options) > 0 && t.Answer == "" && score.Get("answer").Exists():
		t.Outcome = record.Unparsed
	default:
		t.Outcome = record.Wrong
	}
}

// member is the object's value of this name, or its first when the name is empty.
func member(object gjson.Result, name string) gjson.Result {
	for key, value := range object.ForEach {
		if name == "" || key.Str == name {
			return value
		}
	}
	return gjson.Result{}
}

// creditOf reads a score as Inspect's accuracy does.
func creditOf(value gjson.Result) (credit float64, ok bool) {
	switch word := strings.ToLower(value.String()); word {
	case "c", "yes", "true":
		return 1, true
	case "p":
		return 0.5, true
	case "i", "n", "no", "false":
		return 0, true
	default:
		credit, err := strconv.ParseFloat(word, 64)
		return credit, err == nil && !math.IsNaN(credit)
	}
}

func label(written string, options []string) string {
	written = strings.TrimSpace(written)
	if upper := strings.ToUpper(written); slices.Contains(options, upper) {
		return upper
	}
	if short := fmt.Sprintf("%.*s", maxLabel, written); short != written {
		return short + "…"
	}
	return strings.Clone(written) // so as not to hold on to the scores' text
}
