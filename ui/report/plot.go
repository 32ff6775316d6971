package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"examen/ui/safe"
	"examen/ui/wording"
)

// plot sets intervals on one horizontal axis, with a row for each record.
type plot struct {
	Axis   string
	Rates  bool         // levels, and not changes
	Unit   wording.Unit // points and percent, unless it is Numeric
	Origin float64      // where the reference line stands
	Margin float64      // shaded on both sides of the origin
	Series []legend
	Rows   []plotRow
}

type legend struct {
	Name   string
	Style  int
	counts subset
}

type plotRow struct {
	name      string
	subject   subject
	estimates []*estimate // one for each series
	links     []string    // to the evidence of each, in HTML
}

type series[R any] struct {
	name     string
	estimate func(R) *estimate
	counts   subset
}

func seriesOf[R any](name string, estimate func(R) *estimate) series[R] {
	return series[R]{name: name, estimate: estimate}
}

func (s series[R]) of(trials subset) series[R] {
	s.counts = trials
	return s
}

// plotted leaves out the series and rows that have nothing to draw.
func plotted[R any](p plot, records []R, name func(R) string, all ...series[R]) []block {
	var drawn []series[R]
	for style, s := range all {
		if slices.ContainsFunc(records, func(r R) bool { return s.estimate(r) != nil }) {
			drawn, p.Series = append(drawn, s), append(p.Series, legend{s.name, style, s.counts})
		}
	}
	for _, r := range records {
		row := plotRow{name: name(r), subject: subjectOf(r)}
		for _, s := range drawn {
			row.estimates = append(row.estimates, s.estimate(r))
		}
		if slices.ContainsFunc(row.estimates, func(e *estimate) bool { return e != nil }) {
			p.Rows = append(p.Rows, row)
		}
	}
	if len(p.Rows) == 0 {
		return nil
	}
	return []block{{Plot: &p}}
}

// drawing is a plot in the SVG's own units.
type drawing struct {
	Width, Height, Left, Right, Middle, Bottom float64
	Origin, BandLeft, BandWidth                float64
	Ticks                                      []tick
	Rows                                       []drawnRow
	// These are for a plot that stands alone.
	OuterWidth, OuterHeight float64
	Legend                  []mark
}

type tick struct {
	At    float64
	Label string
}

type drawnRow struct {
	Top   float64
	Name  string
	Lines []tick // the name, wrapped, and how far down each line stands
	Marks []mark
}

type mark struct {
	Style              int
	X, Y, Low, High    float64
	Value, Title, Link string
}

// Draw lays the plot out.
func (p *plot) Draw() drawing {
	const width, letter, line, padding, longestLabel = 820, 7.2, 15, 7, 44
	d := drawing{Width: width, Left: 80, Right: width - 64}
	for _, row := range p.Rows {
		d.Left = max(d.Left, math.Round(20+letter*float64(min(longestLabel, ansi.StringWidth(row.name)))))
	}
	d.Middle = (d.Left + d.Right) / 2
	low, high, step := p.extent()
	x := func(v float64) float64 { return math.Round(10*(d.Left+(v-low)/(high-low)*(d.Right-d.Left))) / 10 }
	d.Origin, d.BandLeft = x(p.Origin), x(p.Origin-p.Margin)
	d.BandWidth = math.Round(10*(x(p.Origin+p.Margin)-d.BandLeft)) / 10

	write := p.write
	for i := range int(math.Round((high-low)/step)) + 1 {
		v := low + float64(i)*step
		d.Ticks = append(d.Ticks, tick{x(v), p.tickLabel(v)})
	}
	for _, row := range p.Rows {
		lines := strings.Split(ansi.Wrap(safe.Line(row.name), longestLabel, ""), "\n")
		height := float64(2*padding + line*max(len(lines), len(p.Series)))
		drawn := drawnRow{Top: d.Bottom, Name: row.name}
		for i, text := range lines {
			drawn.Lines = append(drawn.Lines, tick{d.Bottom + (height+line*float64(2*i+1-len(lines)))/2, text})
		}
		for i, e := range row.estimates {
			if e != nil {
				title := strings.TrimSpace(row.name+" "+p.Series[i].Name) + ": " + span(e, write).String()
				drawn.Marks = append(drawn.Marks, mark{
					X: x(e.Value), Low: x(e.Low), High: x(e.High), Y: d.Bottom + padding + line*(float64(i)+0.5),
					Style: p.Series[i].Style, Value: write(e.Value), Title: title,
				})
				if row.links != nil {
					drawn.Marks[len(drawn.Marks)-1].Link = row.links[i]
				}
			}
		}
		d.Rows, d.Bottom = append(d.Rows, drawn), d.Bottom+height
	}
	d.Height = d.Bottom + 46
	d.OuterWidth, d.OuterHeight = d.Width+24, d.Height+60
	at := 6.0
	for _, series := range where(p.Series, func(s legend) bool { return s.Name != "" }) {
		d.Legend = append(d.Legend, mark{Style: series.Style, X: at, Title: series.Name})
		at += math.Round(36 + letter*float64(ansi.StringWidth(series.Name)))
	}
	return d
}

// Across is a length as a share of the axis, for a page that stretches the plot to fit.
func (d drawing) Across(length float64) string {
	return fmt.Sprintf("%.1f%%", 100*length/(d.Right-d.Left))
}

// Along is the same for a position.
func (d drawing) Along(x float64) string { return d.Across(x - d.Left) }

func (p *plot) write(v float64) string {
	unit := wording.RateUnit
	if p.Unit.Numeric {
		unit = p.Unit
	}
	if p.Rates {
		return unit.Value(v)
	}
	return unit.Change(v)
}

func (p *plot) tickLabel(v float64) string {
	label := strings.TrimSuffix(p.write(v), "%")
	if strings.Contains(label, ".") {
		return strings.TrimSuffix(strings.TrimRight(label, "0"), ".")
	}
	return label
}

// extent covers every interval and the margin, in round steps.
func (p *plot) extent() (low, high, step float64) {
	low, high = p.Origin-p.Margin, p.Origin+cmp.Or(p.Margin, 0.01)
	for _, row := range p.Rows {
		for _, e := range row.estimates {
			if e != nil {
				low, high = min(low, e.Low), max(high, e.High)
			}
		}
	}
	const mostSteps = 8
	step = math.Pow(10, math.Ceil(math.Log10((high-low)/mostSteps)))
	for _, finer := range []float64{step / 2, step / 5} {
		if (high-low)/finer <= mostSteps {
			step = finer
		}
	}
	return math.Floor(low/step+1e-9) * step, math.Ceil(high/step-1e-9) * step, step
}
