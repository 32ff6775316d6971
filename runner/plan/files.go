package plan

import (
	"fmt"
	"path/filepath"
	"strings"

	"examen/prompts"
)

// Files names each file that a new run's study has read, with the target of any link.
func (p *Plan) Files() []string { return namesOfFiles(p.inputs, false) }

// FilesNote says which files are read, in a line of bounded length. It is empty if there are none.
func (p *Plan) FilesNote() string {
	if len(p.inputs) == 0 {
		return ""
	}
	return "Reads " + listOfFiles(p.Files()) + "."
}

// privateConcern says which files need consent, or is empty.
func (p *Plan) privateConcern() string {
	private := namesOfFiles(p.inputs, true)
	if private == nil {
		return ""
	}
	return "the study would give the model, and keep in the database, " +
		"what is hidden or outside both its folder and the working folder: " + listOfFiles(private)
}

func listOfFiles(names []string) string {
	const most = 30
	if len(names) > most {
		return fmt.Sprintf("%s and %d more, which --dry-run lists", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func namesOfFiles(inputs []prompts.Input, onlyPrivate bool) (names []string) {
	here, _ := filepath.Abs(".") // without it, names stay absolute
	realHere, _ := filepath.EvalSymlinks(here)
	for _, input := range inputs {
		if onlyPrivate && !input.Private {
			continue
		}
		name := shortPath(here, input.Path)
		if target := shortPath(realHere, input.Target); target != name {
			name += " (a link to " + target + ")"
		}
		names = append(names, name)
	}
	return names
}

// shortPath is relative for a file inside the folder.
func shortPath(folder, path string) string {
	if inside, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return path
}
