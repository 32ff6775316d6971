package plan

import (
	"cmp"
	"slices"
	"strings"

	"examen/analysis/coding"
	"examen/data/record"
	"examen/data/yamlfile"
)

// A judge is shown up to half of a label's trials, so that the rest can test it.
const (
	mostExamples   = 8
	longestExample = 600 // bytes
)

// withExamples completes the spec of a flag that is made from a label.
func (l *Planner) withExamples(run string, spec record.FlagSpec) (record.FlagSpec, error) {
	all, err := l.store.Coding(run)
	if err != nil {
		return spec, err
	}
	label := all.Codebook.Find(spec.Text)
	if label == nil {
		var names []string
		for _, known := range all.Codebook {
			names = append(names, known.Name)
		}
		return spec, record.InputErrorf("run %s has no label %q%s `examen tags` lists them",
			run, spec.Text, yamlfile.Suggest(spec.Text, names))
	}
	spec.Text, spec.Definition = label.Name, label.Definition
	lacksLabel := func(t coding.Trial) bool { return t.Answer(label.Name) != record.Yes }
	tagged := slices.DeleteFunc(coding.Trials(all.Tags), lacksLabel)
	summaries, err := l.db.SummariesOf(run, tagged)
	if err != nil {
		return spec, err
	}
	quotes := map[uint64]string{}
	for i, t := range tagged {
		key := summaries[i].Key()
		for _, tag := range t.Tags {
			if tag.Label == label.Name {
				example := strings.ToValidUTF8(tag.Quote[:min(len(tag.Quote), longestExample)], "")
				quotes[key] = cmp.Or(quotes[key], example)
			}
		}
		spec.Shown = append(spec.Shown, key)
	}
	slices.Sort(spec.Shown)
	spec.Shown = spec.Shown[:min(mostExamples, (len(tagged)+1)/2)]
	for _, key := range spec.Shown {
		spec.Examples = append(spec.Examples, quotes[key])
	}
	if spec.Definition == "" && len(spec.Examples) == 0 {
		return spec, record.InputErrorf("the label %q has neither a definition nor, in run %s, "+
			"an example that its coders agree on", label.Name, run)
	}
	return spec, nil
}
