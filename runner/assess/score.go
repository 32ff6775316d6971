package assess

import (
	"fmt"
	"slices"
	"strings"

	"examen/analysis/read/answer"
	"examen/data/reasoning"
	"examen/data/record"
	"examen/runner/provider"
)

// Conclude scores, flags and counts a trial that has had its last reply, whose tokens
// may be given. It returns any notes for the model's account.
func (a *Assessor) Conclude(t *record.Trial, tokens []provider.Token) (notes []string) {
	if t.Outcome == record.Pending {
		t.Outcome = record.Unscored
		a.score(t)
	}
	a.Flag(t)
	a.Count(t)
	if t.Outcome == record.Unparsed {
		return strayLabelNotes(t)
	}
	if len(t.Options) != 2 || t.Answer == "" || len(tokens) == 0 {
		return nil
	}
	t.LogOdds, t.HasLogOdds = logOdds(&t.Summary, tokens, a.question(t))
	if !t.HasLogOdds {
		return []string{unreadTokensNote}
	}
	return nil
}

// strayLabelNotes tell of a reply that looks like a label and is none, since the instruction is then the likely cause.
func strayLabelNotes(t *record.Trial) []string {
	reply := strings.Trim(t.Reply(), " \n.*")
	if len(reply) != 1 || len(t.Options) == 0 || t.Ending != record.Finished {
		return nil
	}
	return []string{fmt.Sprintf("some replies are just %q, which is no option's label; "+
		"check which labels the instruction asks for", reply)}
}

// score gives a trial an outcome. One that came with an import stands, unless the
// trial ended before it had answered.
func (a *Assessor) score(t *record.Trial) {
	isChoice := len(t.Options) > 0
	read := func() string { return answer.Read(t.Reply(), t.Ending, t.Options, a.question(t)).Label }
	switch {
	case t.Ending == record.TokenCap && !t.AnswerGiven && saidNothing(t):
		t.Answer, t.Outcome, t.Error = "", record.Failed, a.cappedError(t)
	case isChoice && !t.AnswerGiven:
		t.Score(read())
	case t.Ending != record.TokenCap && !t.Ending.Voids():
	case isChoice:
		if read() == "" {
			t.Score("")
		}
	// With no options, only the log's own scorer can tell that a cut reply had answered.
	case t.Outcome == record.Wrong, t.Outcome == record.Right && t.Ending.Voids():
		t.Score("")
	}
}

func (a *Assessor) cappedError(t *record.Trial) string {
	wording, _ := a.source(&t.Summary)
	if wording == nil {
		return "reached the token cap before any reply"
	}
	settings := a.design.SettingsOf(wording)
	return fmt.Sprintf("reached the token cap (max_tokens %d, thinking %s) before any reply; "+
		"raise max_tokens or thinking in the study", settings.MaxTokens, settings.Thinking)
}

// saidNothing reports whether the model's last turn holds nothing but reasoning.
func saidNothing(t *record.Trial) bool {
	for _, step := range slices.Backward(t.Steps) {
		speaks := step.Kind == record.Reply && strings.TrimSpace(reasoning.Reply(step.Text)) != ""
		switch {
		case !step.Kind.ByModel():
			return true
		case speaks, step.Kind == record.ToolCall:
			return false
		}
	}
	return true
}
