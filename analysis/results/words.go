package results

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Points writes a change as signed percentage points: "+18.9".
func Points(change float64) string { return Signed(100*change, 1) }

// Signed writes a number with its sign, unless it rounds to 0.
func Signed(x float64, decimals int) string {
	digits := strconv.FormatFloat(math.Abs(x), 'f', decimals, 64)
	switch {
	case strings.Trim(digits, "0.") == "":
		return digits
	case x < 0:
		return "−" + digits
	}
	return "+" + digits
}

// Percent writes a fraction: "79.5%".
func Percent(fraction float64) string { return fmt.Sprintf("%.1f%%", 100*fraction) }

// PValue writes a p-value: "0.033", or "<0.001".
func PValue(p float64) string {
	switch {
	case p < 0.001:
		return "<0.001"
	case p < 0.0995:
		return fmt.Sprintf("%.3f", p)
	}
	return fmt.Sprintf("%.2f", p)
}

// Number writes a count: "48,080".
func Number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Counted writes a count of things: "1 item", "4,808 items".
func Counted(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return Number(n) + " " + thing + "s"
}

func sentence(name string, verdict Verdict, detail string) string {
	return name + ": " + string(verdict) + ". " + detail
}

// PEquals writes a p-value for a sentence: "p=0.033", or "p<0.001".
func PEquals(p float64) string {
	if text := PValue(p); text[0] == '<' {
		return "p" + text
	}
	return "p=" + PValue(p)
}

// withInterval is "+18.9 points (+17.7 to +20.0)".
func withInterval(e *Estimate) string {
	return fmt.Sprintf("%s points (%s to %s)", Points(e.Value), Points(e.Low), Points(e.High))
}

func (a *analysis) choiceDetail(c *Contrast, m matchup) string {
	if c.Items == 0 {
		return "No item has answers on both sides, in every order."
	}
	detail := changeClause(c.Apparent, c.Real) + a.habitClause(c, m) + "."
	switch {
	case c.Verdict == Unchecked:
		detail += " Only the original order was asked, so that may be a lean toward one answer."
	case c.Hides != "":
		detail += " It hides a " + string(c.Hides) + "."
	case c.Verdict == None:
		detail += fmt.Sprintf(" Any change is within %.3g points.", 100*a.margin())
	case c.MoreItems > 0:
		detail += " It would take about " + Counted(c.MoreItems, "more item") + "."
	}
	return detail
}

func changeClause(apparent, actual *Estimate) string {
	switch {
	case actual == nil:
		return "Looks like " + Points(apparent.Value)
	case apparent == nil:
		return "Really " + Points(actual.Value)
	}
	return "Looks like " + Points(apparent.Value) + ", really " + Points(actual.Value)
}

// habitClause gives the share of first-label answers, or in a yes/no dataset
// the share of one class if that is what moved.
func (a *analysis) habitClause(c *Contrast, m matchup) string {
	var first, class share
	for _, of := range m.of {
		if figures := a.figuresOf(of); figures.First != nil {
			first.merge(share{figures.First.Count, figures.First.N})
			if figures.ClassRate != nil {
				class.merge(share{figures.ClassRate.Count, figures.ClassRate.N})
			}
		}
	}
	switch {
	case c.ClassShift.Sign() != 0 && c.Real != nil && c.Verdict != Gain && c.Verdict != Loss &&
		math.Abs(c.ClassShift.Value) > math.Abs(c.FirstShift.Value):
		return fmt.Sprintf("; picks class 1, under either label, %.0f%% of the time (%s)", 100*class.rate().Value, Points(c.ClassShift.Value))
	case first.tries > 0:
		return fmt.Sprintf("; answers '%s' %.0f%% of the time", m.of[0].firstLabel, 100*first.rate().Value)
	}
	return ""
}

// signs are the directions in which figures clearly moved, or 0. Class is
// the criterion for class 1.
type signs struct{ dPrime, criterion, auc, class int }

func judgmentSentence(c *Contrast, label string, moved signs) string {
	// AUC needs no assumption about the shape of the evidence, so it outranks d′.
	judged, evidence := moved.dPrime, "d′ "+Signed(c.DPrimeShift.Value, 2)
	if c.AUCShift != nil {
		judged, evidence = moved.auc, "AUC "+Signed(c.AUCShift.Value, 3)+", "+evidence
	}
	pick := func(sign int, down, up string) string { return [...]string{down, "", up}[sign+1] }
	judgment := fmt.Sprintf("it tells the options apart %s (%s)", pick(judged, "less well", "better"), evidence)

	var leans []string
	criterion := "criterion " + Signed(c.CriterionShift.Value, 2)
	if moved.criterion != 0 {
		leans = append(leans, fmt.Sprintf("%s '%s' (%s)", pick(moved.criterion, "toward", "away from"), label, criterion))
	}
	if moved.class != 0 {
		leans = append(leans, fmt.Sprintf("%s class 1 (its share %s)", pick(moved.class, "toward", "away from"), Points(c.ClassShift.Value)))
	}
	leaning := "it leans further " + strings.Join(leans, " and ")

	switch {
	case judged != 0 && len(leans) > 0:
		return fmt.Sprintf("%s changed both the model's judgment and its lean: %s, and %s.", c.Name, judgment, leaning)
	case judged != 0:
		return fmt.Sprintf("%s changed the model's judgment: %s, with no clear change in its lean (%s).", c.Name, judgment, criterion)
	case len(leans) > 0:
		return fmt.Sprintf("%s changed the model's lean: %s, with no clear change in its judgment (%s).", c.Name, leaning, evidence)
	}
	return fmt.Sprintf("%s made no clear change to the model's judgment (%s) or its lean (%s).", c.Name, evidence, criterion)
}
