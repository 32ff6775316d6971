package foreign

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"examen/data/record"
)

// Fields are what a record says beside its messages.
type Fields struct {
	ID, Model, Dataset, Condition, Task string

	Columns map[string]string
	Results map[string]float64 // the log's own grades, with yes and no as 1 and 0
	Failure string             // why a log has no messages
	Usage   record.Usage
	CostUSD float64
}

// Where each format keeps a fact.
const (
	modelPaths = `model model_name model_path agent.model_name info.config.model.model_name
		replay_config.agent.model.name metadata.llm_config.model metadata.llm.model metadata.model
		response.model request.model body.model`
	taskPaths = "item instance_id task_id task_name extra.task_name replay_config.problem_statement.id"
	costPaths = "final_metrics.total_cost_usd info.model_stats.instance_cost agent_cost metrics.accumulated_cost"
)

// A result may stand at the top of a record, or in one of these.
var resultHolders = []string{
	"", "reward_info.", "report.", "test_result.report.", "test_result.", "verifier_result.rewards.",
	"eval_result.", "info.", "extra.", "metadata.",
}

// An object with more keys than this is a table of data, and a record can have no more columns than that.
const maxNested, maxColumns = 50, 1000

func (f *Fields) readFields(r Record) {
	f.ID, f.Condition = r.plain("id trajectory_id session_id"), r.plain("condition")
	f.Model, f.Task = cmp.Or(r.plain(modelPaths), f.Model), r.plain(taskPaths)
	f.Dataset = cmp.Or(r.plain("dataset"), f.Dataset)
	f.Failure = r.plain("error info.error")
	if cost, ok := numberOf(r.plain(costPaths)); ok {
		f.CostUSD = cost
	}
	total := func(name string) int64 { return r.get("final_metrics.total_" + name + "_tokens").Int() }
	cached := total("cached")
	f.Usage = record.Usage{Input: max(total("prompt")-cached, 0), CacheRead: cached, Output: total("completion")}
	f.Columns, f.Results = map[string]string{}, map[string]float64{}
	f.readColumns(r)
	f.readResults(r)
}

// readColumns takes the plain fields, and those one level down under names such as info.exit_status.
func (f *Fields) readColumns(r Record) {
	for key, value := range r.whole.ForEach {
		switch strings.ToLower(key.Str) {
		case "", "id", "model", "dataset", "condition", "item", "system", "instructions", "replay_config":
			continue
		case "tools": // which the model saw
			f.setColumn(key.Str, asText(value))
		}
		f.setColumn(key.Str, value)
		if value.IsObject() && value.Get("@keys.#").Int() <= maxNested {
			for inner, value := range value.ForEach {
				f.setColumn(key.Str+"."+inner.Str, value)
			}
		}
	}
}

func (f *Fields) setColumn(name string, value gjson.Result) {
	if isPlain(value) && len(f.Columns) <= maxColumns {
		f.Columns[strings.Clone(name)] = cell(value)
	}
}

func (f *Fields) readResults(r Record) {
	for _, holder := range slices.Backward(resultHolders) { // so that the first counts
		if key, _, _ := strings.Cut(holder, "."); key != "" && !r.Has(key) {
			continue
		}
		for _, name := range []string{"reward", "resolved", "label", "score", "success"} {
			value := r.get(holder + name)
			if grade, ok := numberOf(value.String()); ok {
				f.Results[name] = grade
				if strings.Count(holder, ".") > 1 { // too deep to be a column already
					f.setColumn(name, value)
				}
			}
		}
	}
}

// numberOf takes yes and no as 1 and 0.
func numberOf(written string) (float64, bool) {
	switch written = keyword(written); written {
	case "":
		return 0, false
	case "true", "yes":
		return 1, true
	case "false", "no":
		return 0, true
	}
	grade, err := strconv.ParseFloat(written, 64)
	return grade, err == nil && !math.IsNaN(grade) && !math.IsInf(grade, 0)
}
