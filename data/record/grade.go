package record

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Range bounds a score.
type Range struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

func (r Range) String() string { return FormatNumber(r.Low) + " to " + FormatNumber(r.High) }

// ParseRange reads LOW..HIGH.
func ParseRange(text string) (*Range, error) {
	from, to, _ := strings.Cut(text, "..")
	low, lowErr := strconv.ParseFloat(strings.TrimSpace(from), 64)
	high, highErr := strconv.ParseFloat(strings.TrimSpace(to), 64)
	if lowErr != nil || highErr != nil || strings.Contains(text, "...") {
		return nil, errors.New("a range is its lowest and its highest number, as in 1..10")
	}
	return &Range{Low: low, High: high}, nil
}

// Check refuses a range that no mean could be bounded by.
func (r Range) Check() error {
	finite := !math.IsInf(r.High-r.Low, 0)
	if r.Low < r.High && finite {
		return nil
	}
	return fmt.Errorf("a range goes from a lower number to a higher one, not from %g to %g", r.Low, r.High)
}

// FormatNumber writes a score in full, with no exponent.
func FormatNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// ClassFlag names the yes/no flag that one class of a flag is.
func ClassFlag(flag, class string) string { return flag + "=" + class }

// SplitClass is the inverse of ClassFlag. Any other flag has no class.
func SplitClass(name string) (flag, class string) {
	flag, class, _ = strings.Cut(name, "=")
	return flag, class
}

// CheckClasses refuses classes that a reply or a flag's name could not tell apart.
func CheckClasses(classes []string) error {
	const most = 50
	if len(classes) < 2 || len(classes) > most {
		return fmt.Errorf("a flag has from 2 to %d classes, not %d", most, len(classes))
	}
	for i, class := range classes {
		odd := strings.ContainsFunc(class, func(r rune) bool { return r != ' ' && isOddInName(r) })
		switch {
		case class == "" || odd || utf8.RuneCountInString(class) > longestFlagName:
			return fmt.Errorf("a class is up to %d letters, digits, spaces, _ and -, not %.70q", longestFlagName, class)
		case strings.HasSuffix(class, ReviewedSuffix):
			return errors.New("a class cannot end in " + ReviewedSuffix + ", which marks people's answers")
		case indexFold(classes, class) < i:
			return fmt.Errorf("the class %q is listed twice", class)
		}
	}
	return nil
}

func indexFold(words []string, word string) int {
	return slices.IndexFunc(words, func(other string) bool { return strings.EqualFold(other, word) })
}

// Graded reports whether the flag is a score or has classes.
func (f *FlagSpec) Graded() bool { return f.Range != nil || len(f.Classes) > 0 }

var withThousands = regexp.MustCompile(`^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)

// Grade reads what a pattern captured or a judge answered: a score, or the place of a class.
// Anything outside the range or the classes is Unrecorded.
func (f *FlagSpec) Grade(text string) Reading {
	text = strings.TrimSpace(text)
	if place := indexFold(f.Classes, text); place >= 0 {
		return Reading{Answer: Number, Value: float64(place)}
	}
	text = strings.Replace(text, "−", "-", 1)
	if withThousands.MatchString(text) {
		text = strings.ReplaceAll(text, ",", "")
	}
	value, err := strconv.ParseFloat(text, 64)
	if err == nil && f.Range != nil && f.Range.Low <= value && value <= f.Range.High {
		return Reading{Answer: Number, Value: value}
	}
	return Reading{Answer: Unrecorded}
}

// Readings turns what was found in a trial into the readings that are stored: one, or one
// for each class. That of Reader comes last, so whoever waits for it has then seen them all.
func (f *FlagSpec) Readings(found Reading) (readings []Reading) {
	if len(f.Classes) == 0 {
		found.Reader = f.Reader()
		return []Reading{found}
	}
	for place, name := range slices.Backward(f.Names()) {
		reading := Reading{Reader: f.ReaderOf(name), Answer: found.Answer}
		reading.Judge, reading.Digest = found.Judge, found.Digest
		if found.Answer == Number {
			reading.Answer = YesIf(place == int(found.Value))
		}
		if reading.Answer == Yes {
			reading.Evidence, reading.Reason = found.Evidence, found.Reason
		}
		if place == 0 {
			reading.Note = found.Note
		}
		readings = append(readings, reading)
	}
	return readings
}
