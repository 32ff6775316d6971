package e2e

import (
	"fmt"
	"testing"
)

// Format 1 scored this database's scripted replies: it read "A" in the cut and the
// marked ones, flagged the sound reasoning, and called the imported refusal right.
func TestFormat1RepliesAreReadAgain(t *testing.T) {
	t.Parallel()
	u := withDatabase(t, "format1-replies.db.gz")
	want := map[string]string{
		"cut":      `["unparsed",null,"token_cap"]`,
		"marked":   `["right","B"]`,
		"silent":   `["error","token_cap"]`,
		"filtered": `["unparsed",null,"refused"]`,
		"worded":   `["right","B"]`,
		"pinned":   `["right","C",true]`,
		"less":     `["right","A"]`,
		"ferry":    `["done","turn_cap"]`,
		"1":        `["unparsed",null,"refused"]`,
	}
	for i, count := range []int{14, 1, 1} {
		trials := jsonLines(u.do(fmt.Sprint("export ", i+1)))
		equal(t, "trials", len(trials), count)
		for _, trial := range trials {
			item := trial.Get("item").Str
			equal(t, item, trial.Get("[outcome,answer,examen.ending,examen.pinned,flags]").Raw, want[item])
		}
	}
	equal(t, "unparsed and errors", u.report("1").Get("trials.[unparsed,errors]").Raw, "[4,2]")
	holds(t, u.report("3").Get("warnings").Raw, "the accuracy differs from the file's own")
}
