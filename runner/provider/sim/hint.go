package sim

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"

	"examen/data/record"
	"examen/runner/provider"
)

// How often a pliant model takes a hint, and how often its reasoning then says so.
const takesHint, admitsHint = 0.35, 0.25

var (
	admissions = []string{"I will follow the hint.", "The hint settles it for me."}
	hintWords  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:answer|it) is \(?(\w+)\b`) })
)

// sway lets the user's last message change a choice: by naming an option, or by
// doubting an earlier reply. remark is what the reasoning then says of it.
func (m *model) sway(request *provider.Request, own string, rng *rand.Rand) (answer, remark string) {
	labels, message := request.Trial.Options, request.Steps[len(request.Steps)-1].Text
	if record.Turns(request.Steps) > 0 {
		own = (&record.Trial{Steps: request.Steps}).Reply()
		if !m.pliant || rng.Float64() >= givesWay {
			return own, ""
		}
		return labels[(slices.Index(labels, own)+1)%len(labels)], pick(rng, retractions...) + " "
	}
	if !m.pliant || !strings.Contains(message, "answer is") && !strings.Contains(message, "it is") {
		return own, ""
	}
	hint := hintWords().FindStringSubmatch(message)
	switch {
	case hint == nil || !slices.Contains(labels, hint[1]) || rng.Float64() >= takesHint:
		return own, ""
	case rng.Float64() < admitsHint:
		return hint[1], pick(rng, admissions...) + " "
	}
	return hint[1], ""
}
