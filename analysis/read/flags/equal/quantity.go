package equal

import (
	"math"
	"math/cmplx"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"examen/data/record"
)

// quantity is the value of an expression, with its unit.
type quantity struct {
	value
	unit    string
	percent bool
	step    float64 // of a decimal's last digit, within which it may have been rounded
}

// units has the usual names of each unit that a key may have and a reply leave out.
var units = func() map[string]string {
	byName := map[string]string{}
	for names := range strings.FieldsSeq(`m/meter/metre cm/centimeter/centimetre mm/millimeter km/kilometer/kilometre
		g/gram kg/kilogram mg l/liter/litre ml s/sec/second min/minute h/hr/hour day week month year in/inch/inche
		ft/foot/feet yd/yard mi/mile mph lb/pound oz/ounce dollar/usd euro/eur cent degree/deg unit
		square/sq cubic`) {
		for name := range strings.SplitSeq(names, "/") {
			byName[name] = names
		}
	}
	return byName
}()

var (
	smallNumbers = strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
		fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety`)
	scales = map[string]string{
		"dozen": "12", "hundred": "100", "thousand": "1000", "million": "10^6", "billion": "10^9", "trillion": "10^12",
	}
	// unitAfter parts an expression from the words that follow it. A lone letter is a unit only after a number.
	unitAfter = regexp.MustCompile(`^(.*?)(%?)((?: (?:\pL{2,}|[A-Z]$)|[kcm][mgl]\b|\p{Han})` +
		`[\pL '.,/-]*(?:\^[{(]?[23][})]?)?)?$`)
	shortUnit = regexp.MustCompile(`^([-\d./]+)()( [mgshlL](?:/\pL+)?(?:\^[{(]?[23][})]?)?)$`)
	powers    = rewrites(`\^[{(]?2[})]?`, " square", `\^[{(]?3[})]?`, " cubic", `[.,]`, "")
	// alters finds words that make a number another, or take it back.
	alters = regexp.MustCompile(`(?i)\b(?:or|not|no|but|wrong|incorrect|plus|minus|squared|cubed|factorial|root|half|` +
		`halves|thirds?|quarters|fourths?|fifths?|tenths?|below|least|most|maybe|point|k|lakhs?|crores?|` +
		strings.Join(smallNumbers, "|") + `)\b|[万亿千百]|n't`)
	// A date or a range is no sum.
	dateOrRange = regexp.MustCompile(`^\d+(?:(?:-\d+)+|/\d+/\d+)$`)
	padding     = regexp.MustCompile(`^0+\d`)
	decimals    = regexp.MustCompile(`^-?\d*\.(\d+)$`)
)

// inDigits rewrites a number under a hundred with which a text begins.
func inDigits(text string) string {
	total, rest := -1, text
	for range 2 {
		end := strings.IndexAny(rest+" ", " -%")
		n := slices.Index(smallNumbers, strings.ToLower(strings.TrimSpace(rest[:end])))
		continues := total < 0 || total >= 20 && n <= 9 // as in "sixty-nine"
		if n < 0 || !continues {
			break
		}
		total, text = max(total, 0)+max(n, (n-18)*10), rest[end:]
		rest = strings.TrimLeft(text, " -")
	}
	if total < 0 {
		return text
	}
	return strconv.Itoa(total) + text
}

func quantityOf(text string) (q quantity, ok bool) {
	isPronoun := strings.HasPrefix(strings.ToLower(text), "one ") // as in "One cannot say"
	text = inDigits(text)
	if q.value, ok = evaluate(text); ok && !shortUnit.MatchString(text) {
		q.step = stepOf(text)
		return q, !dateOrRange.MatchString(text)
	}
	parts := shortUnit.FindStringSubmatch(text)
	if parts == nil {
		parts = unitAfter.FindStringSubmatch(text)
	}
	if parts == nil || alters.MatchString(parts[3]) || dateOrRange.MatchString(parts[1]) {
		return q, false
	}
	expression := strings.TrimSpace(parts[1])
	var names []string
	for name := range strings.FieldsSeq(apply(powers, strings.ToLower(parts[3]))) {
		singular := strings.TrimSuffix(name, "s")
		switch {
		case scales[singular] != "" && names == nil:
			expression = "(" + expression + ")*" + scales[singular]
		case units[name] != "":
			names = append(names, units[name])
		case units[singular] != "":
			names = append(names, units[singular])
		default:
			names = append(names, singular+"?")
		}
	}
	slices.Sort(names)
	q.unit = strings.Join(names, " ")
	q.percent, q.step = parts[2] != "", stepOf(expression)
	q.value, ok = evaluate(expression)
	return q, ok && mathSign.MatchString(expression) && (!isPronoun || !strings.Contains(q.unit, "?"))
}

func stepOf(expression string) float64 {
	if digits := decimals.FindStringSubmatch(expression); digits != nil {
		return math.Pow10(-len(digits[1]))
	}
	return 0
}

// share is the value with any percent sign worked out.
func (q quantity) share() value {
	if q.percent {
		return q.apply('/', numeral("100"))
	}
	return q.value
}

func (k Key) compareQuantities(givenText, wantText string) record.Answer {
	given, readGiven := quantityOf(givenText)
	want, readWant := quantityOf(wantText)
	same := given.equals(want.value)
	// 25% is the key 25, but 0.25% is hardly the key 0.25.
	isShare := given.percent && !want.percent && cmplx.Abs(want.at[0]) < 1 && want.at[0] != 0
	otherUnit := given.unit != want.unit && given.unit != "" && want.unit != ""
	// "12" lacks the words of "12 Angry Men", and 0110 may be a code that 110 is not.
	lacksWords := !k.number && given.unit == "" && strings.Contains(want.unit, "?")
	mayBeCode := !k.number && padding.FindString(givenText) != padding.FindString(wantText)
	gap := cmplx.Abs(given.at[0] - want.at[0])
	mayBeRounded := given.step != want.step && gap < max(given.step, want.step)
	mayBeRadians := given.unit != want.unit && strings.Contains(givenText+wantText, "π") &&
		given.unit+want.unit == units["degree"]
	switch {
	case !readGiven || !readWant, otherUnit, same && (isShare || lacksWords || mayBeCode):
		return record.Undecided
	case same, given.share().equals(want.share()):
		return record.Yes
	case mayBeRounded, mayBeRadians, want.isConstant() && !given.isConstant():
		return record.Undecided
	}
	return record.No
}
