package pace

import "time"

func (c *controller) acceptedInLastSecond(now time.Time) (accepted float64) {
	for _, s := range c.sent {
		if !s.refused && now.Sub(s.at) < time.Second {
			accepted++
		}
	}
	return accepted
}

func (c *controller) refused(ticket Ticket, hint time.Duration, now time.Time) {
	refusal := c.recordRefusal(ticket, now)
	if ticket <= c.lastBeforeCut { // it says nothing of the present rate
		return
	}
	if c.streak >= certainStreak {
		c.ignoreUntil = time.Time{}
	}
	repeated := c.streak >= 2
	switch {
	case now.Before(c.ignoreUntil):
		return
	case !c.limited() && c.streak >= closedStreak:
		// What was accepted may be the size of a bucket, and not its rate.
		c.cut(max(1, c.acceptedInLastSecond(now)), now)
		c.found, c.growth = false, searchGrowth
		c.sampleStart, c.sampled = refusal, int(c.issued-ticket)
	case c.estimate(refusal, now):
	case c.limited() && repeated: // a window has closed
		if size := c.acceptedInLastSecond(now); size > 0 {
			c.cut(min(c.rate, max(size, c.rate/4)), now)
		}
	}
	if c.limited() && repeated {
		c.pause(hint, now)
	}
}

// recordRefusal marks a refusal, and finds the streak that it is part of. Refusals can
// arrive in any order.
func (c *controller) recordRefusal(ticket Ticket, now time.Time) request {
	c.last, c.streak, c.streakBegan = max(c.last, ticket), 1, now
	i := len(c.sent) - 1 - int(c.issued-ticket)
	if i < 0 {
		return request{ticket, now, true}
	}
	c.sent[i].refused = true
	from, to := i, i+1
	for from > 0 && i-from < keptRequests && c.sent[from-1].refused {
		from--
	}
	for to < len(c.sent) && to-i < keptRequests && c.sent[to].refused {
		to++
	}
	c.streak, c.streakBegan = to-from, c.sent[from].at
	return c.sent[i]
}

// estimate cuts the rate to a bucket's once it has seen enough refusals.
func (c *controller) estimate(refusal request, now time.Time) (cut bool) {
	c.sampled++
	span := refusal.at.Sub(c.sampleStart.at)
	// A long gap may hold a closed window, or time in which the bucket was full.
	longGap := c.limited() && span > max(time.Second*9/10, 10*interval(c.rate))
	if c.sampleStart.ticket == 0 || longGap {
		c.sampleStart, c.sampled = refusal, 0
		return false
	}
	sample := largestSample
	if c.limited() {
		sample = min(largestSample, 2+int(c.rate/40))
	}
	requests := float64(refusal.ticket - c.sampleStart.ticket)
	accepted := requests - float64(c.sampled)
	enough := c.sampled >= sample && span > 0 && accepted >= 1
	windowClosed := c.streak > 2 && accepted > 3
	if !enough || windowClosed {
		return false
	}
	share := float64(c.sampled) / requests
	c.sampleStart, c.sampled = refusal, 0
	if share < sparseShare {
		return false
	}
	c.cut(accepted/span.Seconds(), now)
	return true
}

func (c *controller) cut(rate float64, now time.Time) {
	if c.limited() {
		kept := rate / c.rate
		if kept < 0.5 {
			kept = 0.85 // a deep cut is more likely a limit than noise
		}
		c.lostShare = 1 - (1-c.lostShare)*min(1, kept)
	}
	c.rate, c.lastBeforeCut = max(slowestRate, rate), c.issued
	c.found, c.growth, c.grown = true, probeGrowth, now
	isNoise := 1-c.lostShare < noiseShare && c.streak < closedStreak
	if isNoise {
		c.ignoreFor = max(firstIgnore, 2*c.ignoreFor)
		c.rate, c.lostShare, c.ignoreUntil = 0, 0, now.Add(c.ignoreFor)
	}
}

// pause lets few requests through while everything is being refused.
func (c *controller) pause(hint time.Duration, now time.Time) {
	wait := max(interval(c.rate), now.Sub(c.streakBegan)/2, hint-time.Second)
	until := now.Add(min(wait, longestPause))
	if until.After(c.next) {
		c.next = until
	}
}
