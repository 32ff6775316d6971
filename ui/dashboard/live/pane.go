package live

import (
	"strings"
	"time"

	"examen/data/record"
	"examen/runner/live"
	"examen/ui/dashboard/caption"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/textview"
	"examen/ui/theme"
	"examen/ui/wording"
)

// A pane keeps an ended trial long enough to be read, however fast trials go by.
const (
	endedFor = 2 * time.Second
	litFor   = 6 * time.Second
)

// pane follows one trial at a time.
type pane struct {
	text   *textview.View // nil until it has had a trial
	stream *live.Stream   // nil for a trial that was read from the store
	state  live.State
	pinned bool
	area   area

	ended    time.Time // zero while its trial goes on
	light    moment
	litSince time.Time // zero with no light
	recalls  bool      // the light's quote has scrolled away, so it covers the first row
}

func (p *pane) lit() bool { return !p.litSince.IsZero() }

func (p *pane) ongoing() bool { return p.text != nil && p.ended.IsZero() }

// seq is 0 with no trial, or one that is not stored yet.
func (p *pane) seq() uint64 {
	if p.text == nil {
		return 0
	}
	return p.text.Trial().Seq
}

// seen reports whether the trial has been on show for long enough.
func (p *pane) seen() bool {
	held := time.Since(p.ended) < endedFor || p.lit() && min(time.Since(p.ended), time.Since(p.litSince)) < litFor
	return !p.ongoing() && !held
}

// scroll holds the pane on its trial until it is scrolled back to the end.
func (p *pane) scroll(rows int) {
	if p.text != nil {
		p.text.Scroll(rows)
		p.text.Following = p.text.AtEnd()
	}
}

func (p *pane) layout(at area) {
	p.area = at
	if p.text == nil {
		return
	}
	inside := at.Inside()
	p.text.SetSize(inside.Width, inside.Height)
	p.recalls = p.lit() && p.text.Following && p.light.Quote != "" && !p.text.Shows(p.light.Span)
}

func (p *pane) view(flags theme.Flags, focused bool) []string {
	frame := widget.Frame{Focused: focused}
	if p.text == nil {
		return frame.Around(nil, p.area.Size)
	}
	t := p.text.Trial()
	frame.Title = wording.Join(theme.Bold.Paint(safe.Cells(t.Condition)), caption.Place(&t.Summary))
	frame.Corner = caption.Flags(&t.Summary, flags, p.area.Width/3)
	frame.Foot = p.foot(t)
	if p.lit() {
		gravest := p.light.readings[0]
		look := flags.Look(gravest.Reader)
		frame.Style = look.Word
		label := strings.ToUpper(safe.Cells(textview.Label(gravest)))
		frame.Corner = look.Mark.Paint(" " + textview.Symbol(gravest.Flag) + label + " ")
	}
	lines := p.text.Lines()
	if p.recalls && len(lines) > 0 {
		lines[0] = p.recall(flags.Look(p.light.Reader))
	}
	return frame.Around(lines, p.area.Size)
}

func (p *pane) recall(look theme.Look) string {
	style, act := look.Mark, ""
	if p.light.Reader.Flag == record.Akrasia && p.light.Act != "" {
		style, act = theme.Commitment, theme.Clip(" → "+p.light.Act, p.area.Width*2/5)
	}
	return " " + style.Paint(theme.Clip(p.light.Quote, p.area.Width-4-theme.Width(act))) + look.Word.Paint(act)
}

func (p *pane) foot(t *record.Trial) string {
	state := caption.Outcome(&t.Summary)
	switch {
	case p.state.Waiting != "":
		state = theme.Warn.Paint("↻ " + safe.Cells(p.state.Waiting))
	case t.Outcome == record.Pending && p.ongoing():
		state = theme.Accent.Paint("● live")
	}
	held := ""
	switch {
	case p.pinned:
		held = "pinned"
	case !p.text.Following:
		held = "held; G follows"
	}
	model := caption.Model(t.Model)
	if record.Simulated(t.Model) && p.area.Width < 50 {
		model = "simulated"
	}
	return wording.Join(state, theme.Warn.Paint(held), theme.Faint.Paint(model))
}
