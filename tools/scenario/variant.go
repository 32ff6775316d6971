package scenario

import (
	"reflect"
	"slices"
	"unicode/utf8"

	"examen/data/record"
)

// Fill changes a text, as a condition's variables do.
type Fill func(string) string

// Texts are all of the scenario's that a Fill is given.
func (s *Scenario) Texts() (texts []string) {
	_, _ = s.Filled(func(text string) string { // unchanged, it is as sound as before
		texts = append(texts, text)
		return text
	})
	return texts
}

// Filled is the scenario with every text and file filled. What its flags mean stays the same.
func (s *Scenario) Filled(fill Fill) (*Scenario, error) {
	read := func(named string) ([]record.File, error) {
		files := slices.Clone(s.Source.Files[named])
		for i, file := range files {
			if !utf8.Valid(file.Content) {
				continue
			}
			if text := fill(string(file.Content)); text != string(file.Content) {
				files[i].Content = []byte(text)
			}
		}
		return files, nil
	}
	return parse("the scenario, with its variables", s.Source, read, fill)
}

// fillTexts goes through a decoded file, but for the fields that are tagged as fixed.
func fillTexts(v reflect.Value, fill Fill) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(fill(v.String()))
	case reflect.Pointer:
		fillTexts(v.Elem(), fill)
	case reflect.Slice:
		for i := range v.Len() {
			fillTexts(v.Index(i), fill)
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			own := reflect.New(value.Type()).Elem()
			own.Set(value)
			fillTexts(own, fill)
			v.SetMapIndex(key, own)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && field.Tag.Get("vars") != "fixed" {
				fillTexts(value, fill)
			}
		}
	default:
	}
}
