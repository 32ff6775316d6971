package runs

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"examen/prompts"
	"examen/runner"
	"examen/ui/dashboard/widget"
)

// studyChoices offers the built-in studies, and those in this folder and just below it.
func studyChoices(context.Context, *runner.Lab) (choices []widget.Choice, err error) {
	for _, name := range prompts.Builtins() {
		study, err := prompts.Load(name)
		if err != nil {
			return nil, err
		}
		choices = append(choices, widget.Choice{Value: name, Note: study.Headline()})
	}
	choices = append(choices, widget.Choice{Value: ofYourOwn, Note: "Start from a short template, in your editor."})
	for _, path := range nearbyYAML() {
		study, err := prompts.Load(path)
		switch {
		case err == nil:
			choices = append(choices, widget.Choice{Value: path, Note: cmp.Or(study.Headline(), study.Name)})
		case filepath.Dir(path) == ".":
			choices = append(choices, widget.Choice{Value: path, Note: "not a valid study; choose it to see why"})
		}
	}
	return choices, nil
}

func nearbyYAML() (found []string) {
	const most, largest = 200, 256 << 10
	for _, pattern := range []string{"*.y*ml", "*/*.y*ml"} {
		paths, _ := filepath.Glob(pattern) // the patterns are well formed
		for _, path := range paths[:min(len(paths), most)] {
			info, err := os.Stat(path)
			if err == nil && info.Mode().IsRegular() && info.Size() <= largest && !strings.HasPrefix(path, ".") {
				found = append(found, path)
			}
		}
	}
	return found
}
