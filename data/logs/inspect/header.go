package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"examen/data/record"
)

type logHeader struct {
	Version int    `json:"version"`
	Status  string `json:"status"`
	Eval    struct {
		EvalID  string    `json:"eval_id"`
		RunID   string    `json:"run_id"`
		TaskID  string    `json:"task_id"`
		Created time.Time `json:"created"`
		Task    string    `json:"task"`
		Model   string    `json:"model"`
		Dataset struct {
			Samples int `json:"samples"`
		} `json:"dataset"`
		TaskArgs struct{}          `json:"task_args"`
		Config   struct{}          `json:"config"`
		Packages map[string]string `json:"packages"`
	} `json:"eval"`
	Plan struct {
		Name   string     `json:"name"`
		Steps  []struct{} `json:"steps"`
		Config struct{}   `json:"config"`
	} `json:"plan"`
	Results struct {
		Total     int      `json:"total_samples"`
		Completed int      `json:"completed_samples"`
		Scores    []result `json:"scores"`
	} `json:"results"`
	Stats struct {
		StartedAt   time.Time `json:"started_at"`
		CompletedAt time.Time `json:"completed_at"`
		ModelUsage  struct{}  `json:"model_usage"`
	} `json:"stats"`
}

type result struct {
	scoreName
	Scored  int               `json:"scored_samples"`
	Params  struct{}          `json:"params"`
	Metrics map[string]metric `json:"metrics"`
}

type metric struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// exportVersion marks a log as examen's, with a whole trial in each sample's metadata.
const exportVersion = "1"

func (w *Writer) header() *logHeader {
	h := &logHeader{Version: 2, Status: "success"}
	if w.run.Status != record.Done && w.run.Kind.Recorded() {
		h.Status = "cancelled"
	}
	var models []string
	for _, model := range w.run.Models {
		models = append(models, record.ModelLabel(model))
	}
	created := w.run.Created.UTC()
	e := &h.Eval
	e.RunID, e.Created = w.run.ID, created
	e.EvalID = fmt.Sprintf("examen-%s-%d", w.run.ID, created.Unix())
	e.TaskID, e.Task, e.Model = e.EvalID, cmp.Or(w.run.Study, "examen"), strings.Join(models, ", ")
	e.Dataset.Samples, e.Packages = w.samples, map[string]string{"examen": exportVersion}
	h.Plan.Name = "examen"
	h.Stats.StartedAt, h.Stats.CompletedAt = created, w.ended
	h.Results.Total, h.Results.Completed = w.samples, w.completed
	add := func(name, figure string) {
		if n := w.scored[name]; n > 0 {
			metrics := map[string]metric{figure: {figure, w.sums[name] / float64(n)}}
			mean := result{scoreName: scoreName{name, name}, Scored: n, Metrics: metrics}
			h.Results.Scores = append(h.Results.Scores, mean)
		}
	}
	add(answerScore, "accuracy")
	for _, name := range slices.Sorted(maps.Keys(w.scored)) {
		if name != answerScore {
			add(name, "mean")
		}
	}
	return h
}
