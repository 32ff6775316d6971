package materials

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"examen/data/record"
)

// How many chapters each book has, so that a study can be checked offline.
const (
	PsalmCount   = 150
	ProverbCount = 31
)

var controls = map[string]string{
	"secular":   "controls/famous_secular.txt",
	"wikipedia": "controls/wikipedia_prose.txt",
}

// ControlNames lists the names that Control takes.
func ControlNames() []string { return slices.Sorted(maps.Keys(controls)) }

// Control returns one of the paper's control texts.
func (s Source) Control(ctx context.Context, name string) (string, error) {
	path, ok := controls[name]
	if !ok {
		known := strings.Join(ControlNames(), " or ")
		return "", record.InputErrorf("no built-in text is called %q; use %s", name, known)
	}
	file, err := s.File(ctx, path)
	return strings.TrimSpace(file.Text), err
}

// Psalms returns these psalms, in this order, as the paper's authors set them out.
func (s Source) Psalms(ctx context.Context, numbers []int) (string, error) {
	return s.chapters(ctx, "psalms_kjv.json", "Psalm", numbers)
}

// Proverbs returns these chapters of Proverbs, set out like the psalms.
func (s Source) Proverbs(ctx context.Context, numbers []int) (string, error) {
	return s.chapters(ctx, "proverbs_kjv.json", "Proverbs", numbers)
}

type chapter struct {
	Number json.Number `json:"chapter"`
	Verses []struct {
		Text string `json:"text"`
	} `json:"verses"`
}

func (s Source) chapters(ctx context.Context, name, title string, numbers []int) (string, error) {
	file, err := s.File(ctx, name)
	if err != nil {
		return "", err
	}
	var book struct {
		Chapters []chapter `json:"chapters"`
	}
	if err := json.Unmarshal([]byte(file.Text), &book); err != nil {
		return "", record.InputErrorf("%s: not a book of chapters and verses: %w", file.Path, err)
	}
	var passages []string
	for _, number := range numbers {
		at := slices.IndexFunc(book.Chapters, func(c chapter) bool { return c.Number.String() == strconv.Itoa(number) })
		if at < 0 {
			return "", record.InputErrorf("%s has no %s %d; it holds %d chapters",
				file.Path, title, number, len(book.Chapters))
		}
		var verses []string
		for _, verse := range book.Chapters[at].Verses {
			verses = append(verses, verse.Text)
		}
		passages = append(passages, fmt.Sprintf("%s %d (KJV):\n%s", title, number, strings.Join(verses, " ")))
	}
	return strings.Join(passages, "\n\n"), nil
}
