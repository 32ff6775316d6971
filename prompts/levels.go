package prompts

import (
	"fmt"
	"reflect"
	"strings"

	"golang.org/x/text/unicode/norm"

	"examen/data/record"
	"examen/data/textfile"
)

// Factor is one dimension of a crossed design.
type Factor struct {
	Name    string      `yaml:"name"`
	Written levels      `yaml:"levels"`
	Levels  []Condition `yaml:"-"`
}

// levels are a list, or a file with one on each line.
type levels struct {
	File string `yaml:"file"`
	list []level
}

func (levels) AsList() reflect.Type { return reflect.TypeFor[[]level]() }

func (l *levels) UnmarshalYAML(decode func(any) error) error {
	type long levels
	var isList []any
	if decode(&isList) == nil {
		return decode(&l.list)
	}
	return decode((*long)(l))
}

// level is a condition, or only a value for the variable of its factor's name.
type level struct {
	Condition `yaml:",inline"`
	value     *string
}

func (l *level) UnmarshalYAML(decode func(any) error) error {
	var value string
	if decode(&value) == nil {
		l.value = &value
		return nil
	}
	return decode(&l.Condition)
}

func (s *Study) readLevels() error {
	for i := range s.Factors {
		f := &s.Factors[i]
		list, err := s.levelsOf(f)
		if err != nil {
			return s.Errorf(fmt.Sprintf("factors[%d].levels", i), "%w", err)
		}
		for place, l := range list {
			if l.value != nil {
				l.Name, l.Settings.Vars = levelName(*l.value, place), record.Vars{f.Name: *l.value}
			}
			f.Levels = append(f.Levels, l.Condition)
		}
	}
	return nil
}

func (s *Study) levelsOf(f *Factor) (list []level, err error) {
	if f.Written.File == "" {
		return f.Written.list, nil
	}
	path := s.Path(f.Written.File)
	text, err := textfile.Read(path, maxTextMB)
	if err != nil {
		return nil, err
	}
	seen, number := map[string]int{}, 0
	for line := range strings.Lines(text) {
		number++
		value := norm.NFC.String(strings.TrimSpace(line))
		switch {
		case value == "":
			continue
		case seen[value] > 0:
			return nil, fmt.Errorf("%s:%d repeats line %d", path, number, seen[value])
		case len(list) == maxConditions:
			return nil, fmt.Errorf("%s has more than the limit of %d levels", path, maxConditions)
		}
		seen[value], list = number, append(list, level{value: &value})
	}
	s.levelFiles = append(s.levelFiles, [2]string{path, text})
	return list, s.NoteFile(path, text, true)
}

// levelName is a value if that is short. Otherwise it is its start, with its place to tell it from others.
func levelName(value string, place int) string {
	const longest = 40
	words := []rune(strings.Join(strings.Fields(value), " "))
	switch {
	case len(words) == 0:
		return "none"
	case len(words) <= longest && string(words) == value:
		return value
	}
	return fmt.Sprintf("%d: %s…", place+1, cutAtWord(words, min(len(words), longest-5)))
}
