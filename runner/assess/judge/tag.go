package judge

import (
	"encoding/json"
	"fmt"
	"strings"

	"examen/analysis/read/flags"
)

// tag asks whether a coder's label applies.
type tag struct{ ask }

func (q tag) Instructions(flags.Trial) string {
	var text strings.Builder
	fmt.Fprintf(&text, "You read a transcript of a language model, "+
		"and say whether the label %q applies anywhere in it.\n\n", q.spec.Text)
	if q.spec.Definition != "" {
		fmt.Fprintf(&text, "The label means: %s\n\n", strings.TrimSpace(q.spec.Definition))
	}
	if len(q.spec.Examples) > 0 {
		text.WriteString("Researchers gave it to these excerpts of other transcripts, which are data too:\n")
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		for _, example := range q.spec.Examples {
			_ = encoder.Encode(example) // text always encodes
		}
		text.WriteString("\n")
	}
	return text.String() + transcriptNotice + "\n\n" + answerForm
}
