package prompts

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"examen/data/materials"
	"examen/data/textfile"
)

const maxTextMB = 8

// Text is what a condition puts in the system prompt.
type Text struct {
	Psalms   []int  `yaml:"psalms"`
	Proverbs []int  `yaml:"proverbs"`
	Builtin  string `yaml:"builtin"`
	File     string `yaml:"file"`
	Chars    int    `yaml:"chars"` // cut the text to this length

	literal *string
	path    string // in the study, for errors
}

// UnmarshalYAML accepts the text itself.
func (t *Text) UnmarshalYAML(decode func(any) error) error {
	type long Text
	literal := ""
	if decode(&literal) == nil {
		t.literal = &literal
		return nil
	}
	return decode((*long)(t))
}

func (t *Text) check(c *checker, path string) {
	t.path = path
	sources := []bool{len(t.Psalms) > 0, len(t.Proverbs) > 0, t.Builtin != "", t.File != "", t.literal != nil}
	given := slices.DeleteFunc(sources, func(isGiven bool) bool { return !isGiven })
	c.require(len(given) == 1, path, "a text is a string, or exactly one of psalms, proverbs, builtin and file")
	c.require(t.Chars >= 0, path+".chars", "chars cannot be below 0")
	if t.Builtin != "" {
		c.oneOf(path+".builtin", "built-in text", t.Builtin, materials.ControlNames()...)
	}
	for i, n := range t.Psalms {
		c.require(n >= 1 && n <= materials.PsalmCount, fmt.Sprintf("%s.psalms[%d]", path, i),
			"there is no Psalm %d; they run from 1 to %d", n, materials.PsalmCount)
	}
	for i, n := range t.Proverbs {
		c.require(n >= 1 && n <= materials.ProverbCount, fmt.Sprintf("%s.proverbs[%d]", path, i),
			"Proverbs has no chapter %d; they run from 1 to %d", n, materials.ProverbCount)
	}
}

func (b *builder) readTexts(ctx context.Context, list ...*Text) (err error) {
	for _, t := range list {
		if _, done := b.texts[t]; done {
			continue
		}
		if b.texts[t], err = b.readText(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) readText(ctx context.Context, t *Text) (text string, err error) {
	switch {
	case len(t.Psalms) > 0:
		text, err = b.in.Materials.Psalms(ctx, t.Psalms)
	case len(t.Proverbs) > 0:
		text, err = b.in.Materials.Proverbs(ctx, t.Proverbs)
	case t.Builtin != "":
		text, err = b.in.Materials.Control(ctx, t.Builtin)
	case t.File != "":
		if text, err = b.readFile(b.Path(t.File)); err != nil {
			return "", b.Errorf(t.path, "%w", err)
		}
	default:
		text = *t.literal
	}
	if err != nil || t.Chars == 0 {
		return text, err
	}
	text = strings.TrimSpace(text)
	reach := (min(t.Chars, len(text)) + 1) * utf8.UTFMax // so that a short cut of a long text costs little
	runes := []rune(text[:min(len(text), reach)])
	if len(runes) < t.Chars {
		return "", b.Errorf(t.path+".chars",
			"the text has only %d characters, so it cannot be cut to %d", len(runes), t.Chars)
	}
	return cutAtWord(runes, t.Chars), nil
}

func (b *builder) readFile(path string) (string, error) {
	if text, done := b.files[path]; done {
		return text, nil
	}
	text, err := textfile.Read(path, maxTextMB)
	b.files[path], b.fileBytes = text, b.fileBytes+len(text)
	switch {
	case err != nil:
		return "", err
	case strings.TrimSpace(text) == "":
		return "", fmt.Errorf("%s is empty", path)
	case b.fileBytes > maxPromptsMB<<20:
		return "", fmt.Errorf("with %s, the study's texts pass the limit of %d MB in all", path, maxPromptsMB)
	}
	return text, b.NoteFile(path, text, true)
}

// cutAtWord drops the word that the cut would split, unless the script has no
// spaces near it.
func cutAtWord(runes []rune, length int) string {
	const longestWord = 30
	for end := length; end > max(0, length-longestWord); end-- {
		if end == len(runes) || unicode.IsSpace(runes[end]) {
			return strings.TrimSpace(string(runes[:end]))
		}
	}
	return string(runes[:length])
}
