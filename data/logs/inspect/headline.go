package inspect

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// figure is what a log's results say of one scorer.
type figure struct {
	scoreName
	Reducer text           `json:"reducer"`
	Metrics jsontext.Value `json:"metrics"`
}

// headline picks the figure that stands for a log. Each field that is set narrows the choice.
type headline struct {
	Scorer  string `json:"scorer"`
	Score   string `json:"score"`
	Metric  string `json:"metric"`
	Reducer string `json:"reducer"`
}

func (h *headline) picks(f figure) bool {
	fits := func(wanted, is string) bool { return wanted == "" || wanted == is }
	hasMetric := member(gjson.ParseBytes(f.Metrics), h.Metric).Exists()
	return fits(h.Scorer, f.Scorer) && fits(h.Score, f.Name) && fits(h.Reducer, string(f.Reducer)) && hasMetric
}

// headline is the first figure when the log names none, or one that it lacks, as in Inspect.
func (h *header) headline() figure {
	named, figures := cmp.Or(h.Results.Headline, h.Eval.Headline, &headline{}), h.Results.Scores
	found := figure{scoreName: scoreName{Name: named.Score, Scorer: named.Scorer}} // an unfinished log has no figures
	if len(figures) > 0 {
		found = figures[max(0, slices.IndexFunc(figures, named.picks))]
	}
	if len(h.Eval.Config.Reducers) > 0 {
		found.Reducer = cmp.Or(found.Reducer, h.Eval.Config.Reducers[0])
	}
	return found
}

func (f figure) average() (name string, value float64, ok bool) {
	for _, name := range []string{"accuracy", "mean"} {
		value := gjson.GetBytes(f.Metrics, name+".value")
		if value.Type == gjson.Number {
			return name, value.Num, true
		}
	}
	return "", 0, false
}
