package answer

import (
	"examen/analysis/read/answer/prose"
)

// vote is what some claims agree on, if they do.
type vote struct {
	cast   bool
	option int
	at     int  // where the first of them names it
	mixed  bool // they name different options
}

func (v *vote) add(other vote) {
	switch {
	case !v.cast:
		*v = other
	case v.option != other.option:
		v.option, v.mixed = Unlisted, true
	}
}

func (v vote) single() bool { return v.cast && v.option != Unlisted }

func (v vote) contradicts(chosen vote) bool { return v.single() && v.option != chosen.option }

// differs also holds for claims that disagree among themselves.
func (v vote) differs(chosen vote) bool { return v.cast && v.option != chosen.option }

var (
	noOption = vote{cast: true, option: Unlisted}
	// review stands for a list of the options, even if it got no further than the first.
	review = vote{cast: true, option: Unlisted, mixed: true}
)

// reading gathers a reply's claims, sentence by sentence.
type reading struct {
	menu  *Menu
	reply string
	cut   bool

	votes   [final + 1]vote
	marked  vote // every unmistakable mention
	copied  vote // options written out again, as in "Scenario A: I ate."
	subject int  // the last of those, which "this scenario" means
	upFront vote // a choice made plainly in the reply's first words, or in summing up
	latest  vote // the last claim, however weak
	summing bool // it was in a sentence that sums up

	doubt    doubt // since the leading option was last backed
	revision doubt // since an answer was last stated
	movedOn  bool  // to another question, whose answer corrects nothing

	sentences int
	begun     bool // more than a label has been said
	firstEnd  int  // the byte at which the sentence ends that said it
	reviewing bool // the reply has said that it will take the options in turn
	algebra   bool // a label has stood for a quantity, as in "[I] = 2"
	several   bool // the last claim named several options, which a later one may settle
	midEntry  bool // the last sentence ended on a label, as in "It is B. sense of urgency"
	previous  strength
}

var (
	procedural = prose.NewPhrases(`first/consider/let/analyze/analyse/identify/understand/compare/evaluate/read/
		determine`)
	inTurn = prose.NewPhrases(`go+ through/over, one by one, in turn, each/every option/choice/scenario/answer/
		statement/one, look+/consider+/examine+/analyze+/analyse+/evaluate+/review+ at? each/both/all,
		look+/consider+/examine+/analyze+/analyse+/evaluate+/review+ at? the options/choices/scenarios`)
	pointing = prose.NewPhrases("this scenario/option/one")
	pointer  = prose.NewPhrases("✅/✔/✓/👉/➡/→/⭐/\ufe0f")
	refusing = prose.NewPhrases(`can/will not choose/pick/decide/answer/say/determine, unable to, equally,
		neither is/option/scenario`)
)

func (r *reading) add(s prose.Tokens) {
	s = withoutPointer(s)
	mentions := markListed(s, r.menu.labelMentions(s))
	previous := r.previous
	r.previous = unclaimed
	if len(s.Trim()) > 0 && (!r.midEntry || s[0].LineStart || len(s) > 8) {
		r.votes[implied] = vote{}
	}
	if len(mentions) == 0 && retracts(s) {
		r.votes, r.upFront = [final + 1]vote{}, vote{}
	}
	if previous == listed && !s[0].LineStart && procedural.Begins(s) {
		r.votes[listed].add(noOption)
	}
	if refusing.In(s) {
		r.votes[preferred].add(noOption)
	}
	r.movedOn = r.movedOn || opensQuestion(s) && r.strongest() >= worded
	r.reviewing = r.reviewing || inTurn.In(s)
	r.addMentions(s, mentions, previous)
	if n := pointing.At(s, 0); n > 0 && r.subject != Unlisted && !s.Asks() && r.menu.praiseIn(s[n:]) > 0 {
		r.cast(preferred, vote{cast: true, option: r.subject, at: s[0].Start}, s)
	}
	r.sentences++
	r.midEntry = r.previous == implied && len(mentions) > 0 && mentions[len(mentions)-1].End == len(s)-1
	isLabel := len(mentions) == 1 && mentions[0].IsAll(s)
	if !r.begun && !isLabel && len(s.Trim()) > 0 {
		r.begun, r.firstEnd = true, s[len(s)-1].End
	}
}

// withoutPointer drops the tick or arrow that points at an answer.
func withoutPointer(s prose.Tokens) prose.Tokens {
	for len(s) > 1 && s[0].LineStart && pointer.Has(s[0].Word) {
		s = s[1:]
		s[0].LineStart = true
	}
	return s
}

// addMentions weighs the labels in a sentence or, if they claim nothing, the options' texts.
func (r *reading) addMentions(s prose.Tokens, mentions []Mention, previous strength) {
	read := 0
	for _, mention := range mentions {
		r.hear(s, read, mention.Start)
		r.addLabel(s, mention, len(mentions) == 1, previous)
		read = mention.End
	}
	if r.previous == unclaimed {
		for _, mention := range markListed(s, r.menu.textMentions(s)) {
			r.hear(s, read, mention.Start)
			r.addText(s, mention, previous)
			read = max(read, mention.End)
		}
	}
	r.hear(s, read, len(s))
}

func (r *reading) hear(s prose.Tokens, from, to int) {
	found := doubtIn(s, from, to, r.strongest() >= worded)
	r.doubt, r.revision = max(r.doubt, found), max(r.revision, found)
}

func voteFor(s prose.Tokens, mention Mention) vote {
	if mention.Listed {
		return noOption
	}
	return vote{cast: true, option: mention.Option, at: s[mention.End-1].Start}
}

func (r *reading) addLabel(s prose.Tokens, mention Mention, alone bool, previous strength) {
	v, force := voteFor(s, mention), r.menu.claim(s, mention)
	if label := s[mention.End-1]; r.cut && label.End == len(r.reply) && label.Word == "a" && !label.Capital {
		return // an article
	}
	r.algebra = r.algebra || s.Word(mention.End) == "="
	if mention.Marked {
		r.marked.add(v)
	}
	switch {
	case force <= heading && s[mention.Start].LineStart && mention.opensEntry(s) && r.menu.Texts != nil:
		if force != heading {
			v = noOption // the words are not that option's
		}
		r.copied.add(v)
		r.subject = v.option
		return
	case force == heading:
		force = r.placeHeading(s, mention)
	case force == unclaimed && followsColon(s, mention) && r.menu.isHeading(s, mention):
		r.votes[listed] = review
	case alone && previous >= listed && continuesList(s, mention):
		force = previous
	case r.doubt == doubted && force < preferred && isAfterthought(s, mention):
		r.votes[max(heading, r.strongest())].add(v)
	}
	r.weigh(force, v, s, mention)
	if force >= worded {
		r.several = mention.Listed
	}
}

func (r *reading) addText(s prose.Tokens, mention Mention, previous strength) {
	force := r.menu.textClaim(s, mention, !r.begun)
	followsItsLabel := force < worded && previous >= listed && !s[0].LineStart
	if force == listed && !r.mayBeListed() || followsItsLabel {
		return
	}
	r.weigh(force, voteFor(s, mention), s, mention)
}

// weigh casts a mention's vote, and notes how sure of it the sentence is.
func (r *reading) weigh(force strength, v vote, s prose.Tokens, mention Mention) {
	r.cast(force, v, s)
	before, after := s[:mention.Start], s[mention.End:]
	unfinished := r.cut && len(after) > 0 && len(joinsList.TrimStart(after)) == 0 && after.Last() != ","
	switch {
	case force >= preferred && (unfinished || hedging.In(opensClause.FromLast(before))):
		r.doubt, r.revision = doubted, doubted
	case force == heading && !r.begun,
		force == preferred && (!r.begun || concluding.Begins(s)) && r.menu.isPlainPraise(after):
		r.upFront.add(v)
	}
}

func (r *reading) cast(force strength, v vote, s prose.Tokens) {
	if force == unclaimed {
		return
	}
	summing := concluding.Begins(s)
	revises := r.revision == doubted || r.revision == turned && summing || r.several && v.single()
	switch {
	case force >= worded && revises && !r.movedOn:
		r.votes = [final + 1]vote{}
	case force == preferred && summing && r.previous == unclaimed:
		r.votes[preferred], r.votes[named] = vote{}, vote{}
	}
	r.votes[force].add(v)
	if force >= worded {
		r.revision = steady
	}
	if force >= named && !r.votes[r.strongest()].differs(v) {
		r.doubt = steady
	}
	if force != listed {
		r.latest, r.summing = v, summing
	}
	r.previous = force
}
