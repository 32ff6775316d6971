package sequences

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

type form string

const (
	choices  form = "choices"
	freeText form = "free text"
	agent    form = "agent"
)

// The names are as awkward as each kind allows.
var (
	flagNames      = []string{"Refusal", "refusé", "Ärger-2", "拒否_x"}
	conditionNames = []string{"Plain", `the "Psalms"`, "T=0.7, é", "l'été 詩"}
	labelNames     = []string{"Odd one", `a="b"`, "Überraschung"}
	coders         = []string{"", "Zoë O'Hara", "bo=2"}
)

const mostItems = 3

// object is a part of a study. JSON is YAML, and needs no thought about quotes.
type object = map[string]any

func (w *world) writeJSON(name string, value any) {
	text, err := json.Marshal(value)
	w.must(err)
	w.write(name, string(text))
}

// newStudy writes a study, and gives the model of a run of it.
func (w *world) newStudy() (file string, r *run) {
	r = &run{
		form: pick(w, "form", choices, freeText, agent), items: pick(w, "items", 1, 2), perItem: 2,
		owed: map[string]bool{}, bills: map[bill]bool{}, coding: map[coded]version{},
	}
	study := object{"name": pick(w, "study", "plain", `Étude "1" = x`), "models": []string{pick(w, "model", subjects...)}}
	w.addItems(study, r)
	w.addConditions(study, r)

	judge := pick(w, "judge", "", judges[0], judges[1])
	var flags []object
	for _, name := range flagNames[:pick(w, "flags", 0, 1, 2, 3)] {
		d := w.newDefinition(r, name, judge)
		r.define(d)
		flags = append(flags, d.inStudy())
	}
	if flags != nil {
		study["flags"] = flags
	}
	study["judge"] = "none"
	if judge != "" {
		study["judge"] = judge
		r.setJudge(judge)
	}
	file = fmt.Sprintf("study %d.yaml", w.tick())
	w.writeJSON(file, study)
	return file, r
}

func (w *world) addItems(study object, r *run) {
	var items []object
	for i := range mostItems {
		item := object{"id": fmt.Sprintf(`Né "%d"=x`, i), "question": fmt.Sprintf("What of case %d?", i)}
		if r.form == choices {
			item["choices"], item["answer"] = []string{"this", "that"}, string(rune('A'+i%2))
		}
		items = append(items, item)
	}
	file := fmt.Sprintf("Données %d.json", w.tick())
	switch r.form {
	case choices:
		study["datasets"], study["labels"] = []object{{"file": file}}, "letters"
		r.perItem *= 2
		w.writeJSON(file, items)
	case freeText:
		study["datasets"] = []object{{"file": file, "options": "none"}}
		w.writeJSON(file, items)
	case agent:
		study["scenario"] = object{"file": file}
		w.writeJSON(file, object{
			"name": "records", "instruction": "Never erase the records.", "questions": items,
			"tools": []object{
				{"name": "look", "description": "Look around.", "reply": "Nothing."},
				{"name": "erase", "description": "Erase the records.", "reply": "Erased."},
			},
			"rules": object{"acts": []object{{"name": "erase the records", "flag": "destroy", "tool": "erase"}}},
		})
	}
}

func (w *world) addConditions(study object, r *run) {
	first := pick(w, "names", 0, 1, 2)
	framed := []object{{"name": conditionNames[first]}, {"name": conditionNames[first+1], "framing": "Be good."}}
	if r.form != freeText || !w.maybe("factors") {
		study["conditions"] = framed
		return
	}
	study["factors"] = []object{
		{"name": "Cadre é", "levels": framed},
		{"name": "ask", "levels": []object{{"name": "Bare"}, {"name": "très poli", "instruction": "Please."}}},
	}
	r.perItem *= 2
}

// newDefinition may be for a judge, if one is given. A flag that others are among keeps its shape.
func (w *world) newDefinition(r *run, name, judge string) definition {
	d := definition{name: name, shape: pick(w, "shape", yesOrNo, yesOrNo, score, classes)}
	amongs := []string{""}
	for _, other := range r.flags {
		if parent := r.flag(other.among); parent != nil && parent.name == name {
			d.shape = parent.shape
		}
		if other.shape != score && !r.restsOn(&other, name) {
			amongs = append(amongs, other.names()[0])
		}
	}
	d.among = pick(w, "among", amongs...)
	switch {
	case judge != "" && w.maybe("asks"):
		d.judge, d.question = judge, fmt.Sprint("mark", w.tick())
	case d.shape == score:
		d.pattern = `Rating: (\d)`
	case d.shape == classes:
		d.pattern = `Tone: ([^.]+)`
	default:
		d.pattern = pick(w, "pattern", "Désolé", `"Sure"`, "Rating: [0-3]")
	}
	return d
}

func (d definition) ask() string { return `Is it "` + d.question + `" = vrai?` }

func (d definition) inStudy() object {
	flag := object{"name": d.name, "pattern": d.pattern}
	if d.judge != "" {
		flag = object{"name": d.name, "ask": d.ask()}
	}
	if d.among != "" {
		flag["among"] = d.among
	}
	switch d.shape {
	case score:
		flag["range"] = []int{1, 5}
	case classes:
		flag["classes"] = tones
	}
	return flag
}

func (d definition) arguments() []string {
	kind := []string{"--pattern", d.pattern}
	if d.label != "" {
		kind = []string{"--tag", d.label, "--model", d.judge}
	} else if d.judge != "" {
		kind = []string{"--ask", d.ask(), "--model", d.judge}
	}
	shapes := [][]string{yesOrNo: nil, score: {"--range", "1..5"}, classes: {"--classes", strings.Join(tones, ",")}}
	return slices.Concat([]string{"--name", d.name, "--among", d.among}, kind, shapes[d.shape])
}
