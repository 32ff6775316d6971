package wording

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"examen/analysis/results"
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
	return Number(n) + " " + thing + either(n == 1, "", "s")
}

// PEquals writes a p-value for a sentence: "p=0.033", or "p<0.001".
func PEquals(p float64) string {
	text := PValue(p)
	if text[0] == '<' {
		return "p" + text
	}
	return "p=" + text
}

// withInterval is "+18.9 points (+17.7 to +20.0)".
func withInterval(e *results.Estimate) string {
	return fmt.Sprintf("%s points (%s to %s)", Points(e.Value), Points(e.Low), Points(e.High))
}
