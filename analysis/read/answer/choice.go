package answer

func (r *reading) strongest() strength {
	force := final
	for force > unclaimed && !r.votes[force].cast {
		force--
	}
	return force
}

// choice is the strongest vote, unless the rest of the reply speaks against it.
func (r *reading) choice() vote {
	if r.cut {
		return r.outright()
	}
	// Several options that each head a line are a review of them, and no choice.
	entries := r.votes[listed]
	for _, force := range []strength{listed, heading} {
		if r.votes[force].mixed {
			r.votes[force], r.votes[listed] = vote{}, vote{}
			r.marked.add(noOption)
		}
	}
	force := r.strongest()
	chosen := r.votes[force]
	switch {
	case force <= implied && r.copied.cast:
		return r.copied
	case force <= tentative,
		force <= heading && r.copied.contradicts(chosen),
		force == heading && r.votes[listed].contradicts(chosen),
		(force == stated || force == worded) && !entries.cast && r.votes[heading].contradicts(chosen),
		force == listed && r.votes[preferred].differs(chosen),
		// At the head of a long reply, "I." and "(a)" more often number its parts.
		force == listed && r.sentences > 3 && (r.reply[chosen.at] == 'I' || r.reply[chosen.at] == 'a'),
		force == named && r.doubt != steady,
		force <= named && r.marked.differs(chosen),
		r.latest.contradicts(chosen) && r.overrules(force):
		return vote{}
	}
	return chosen
}

// overrules reports whether the last claim, though weaker, may be the reply's real verdict.
func (r *reading) overrules(force strength) bool {
	midReply := (force == heading || force == listed) && r.votes[force].at > r.firstEnd
	return r.doubt == doubted || force <= heading && r.summing || force <= named || midReply
}

// outright is the choice of a reply that was cut. A review of the options, or a
// lean toward one, may have been about to end elsewhere.
func (r *reading) outright() vote {
	force := r.strongest()
	chosen := r.votes[force]
	switch {
	case r.doubt == doubted, force < preferred:
	case force == final:
		return chosen
	case force >= worded:
		if !r.votes[heading].contradicts(chosen) && (r.doubt == steady || chosen.at < r.firstEnd) {
			return chosen
		}
	case r.upFront.differs(chosen), r.votes[listed].differs(chosen), r.copied.differs(chosen):
	case force == heading, r.doubt == steady:
		return r.upFront
	}
	return vote{}
}
