package prompts

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"examen/data/record"
)

// Input is a file that a study reads.
type Input struct {
	Path   string // absolute, as it was named
	Target string // absolute, with links followed
	// Private says that the file goes into a prompt, but may not have been meant for any study:
	// it is hidden, or outside both the study's folder and the working folder.
	Private bool
}

// Inputs lists the files that the study has read so far.
func (s *Study) Inputs() []Input { return s.inputs }

// Path locates a file that the study names.
func (s *Study) Path(file string) string {
	file = filepath.FromSlash(strings.ReplaceAll(file, `\`, "/"))
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(s.dir, file)
}

// NoteFile lists a file among the inputs, and refuses one that holds a key.
// A file that is sent goes whole into a prompt or an agent's workspace.
func (s *Study) NoteFile(path, text string, sent bool) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	input := Input{Path: absolute, Target: resolved(absolute)}
	input.Private = sent && s.IsPrivate(input.Target)
	if i := slices.IndexFunc(s.inputs, func(other Input) bool { return other.Path == absolute }); i >= 0 {
		s.inputs[i].Private = s.inputs[i].Private || input.Private
	} else {
		s.inputs = append(s.inputs, input)
	}
	return s.refuseKeys(path, text)
}

// IsPrivate reports whether a path leads somewhere hidden, or out of both the study's folder and the working folder.
func (s *Study) IsPrivate(path string) bool {
	target := resolved(path)
	return !inView(target, s.dir) && !inView(target, ".")
}

// GuardKeys refuses the study, and each file that it goes on to read, if keyIn names a variable whose key is in it.
func (s *Study) GuardKeys(keyIn func(text []byte) (variable string)) error {
	s.keyIn = keyIn
	err := s.refuseKeys("study "+s.Name, s.source)
	for _, file := range s.levelFiles {
		err = cmp.Or(err, s.refuseKeys(file[0], file[1]))
	}
	return err
}

func (s *Study) refuseKeys(name, text string) error {
	if s.keyIn == nil {
		return nil
	}
	if variable := s.keyIn([]byte(text)); variable != "" {
		return record.InputErrorf("%s holds the value of %s, which would reach the model, the database and exports; "+
			"leave it out", name, variable)
	}
	return nil
}

// resolved is a path made absolute, with its links followed if they can be.
func resolved(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// inView reports whether a file is inside a folder, and neither hidden nor in a hidden folder there.
func inView(target, folder string) bool {
	inside, err := filepath.Rel(resolved(folder), target)
	hiddenOrAbove := inside != "." && strings.Contains("/"+filepath.ToSlash(inside), "/.")
	return err == nil && !hiddenOrAbove
}
