package pace

import "time"

const (
	// The first requests are spread a little, so that a tight limit shows itself
	// before they have all been refused.
	openingTickets = 256
	openingRate    = 4000

	slowestRate  = 0.2
	timerSlack   = 3 * time.Millisecond // a late timer may be made up for by this much
	longestPause = 2 * time.Minute

	closedStreak  = 4    // refusals in a row that end an unlimited start
	keptRequests  = 32   // requests, however long ago
	largestSample = 25   // refusals for one estimate
	sparseShare   = 0.04 // refusals rarer than this are expected while probing

	// The rate grows quickly until the limit is found, and gently after that.
	searchStep, searchGrowth = 150 * time.Millisecond, 0.4
	probeStep, probeGrowth   = time.Second, 0.01

	// A real limit stops the refusals within a cut or two. When small cuts have
	// brought the rate down to this share, the refusals are noise, and are ignored.
	noiseShare  = 0.3
	firstIgnore = 10 * time.Second
)

// controller estimates a limit in two ways. Between two refusals a token bucket
// is empty at both ends, so what was accepted in between gives its rate. A run of
// refusals with nothing in between is a closed window, whose size is what was
// accepted in the last second.
type controller struct {
	rate          float64 // requests a second; 0 is no limit
	next          time.Time
	issued        Ticket
	lastBeforeCut Ticket
	sent          []request // the latest, ending with ticket issued

	found   bool
	growth  float64
	grown   time.Time
	delayed int // how often the rate, and not a lack of work, has delayed a request since it grew

	sampleStart request // the refusal at which the current sample began
	sampled     int
	last        Ticket // the latest refused
	streak      int
	streakBegan time.Time

	lostShare   float64 // the share of the rate that small cuts have taken, less growth
	ignoreUntil time.Time
	ignoreFor   time.Duration
}

type request struct {
	ticket  Ticket
	at      time.Time
	refused bool
}

// take issues a ticket, or says how long to wait before asking again.
func (c *controller) take(now time.Time) (Ticket, time.Duration) {
	wait := c.next.Sub(now)
	if wait > 0 {
		c.delayed++
		return 0, wait
	}
	c.grow(now)
	rate := c.rate
	if rate == 0 && c.issued < openingTickets {
		rate = openingRate
	}
	if rate > 0 {
		earliest := now.Add(-timerSlack)
		if c.next.Before(earliest) {
			c.next = earliest
		}
		c.next = c.next.Add(interval(rate))
	}
	for len(c.sent) > keptRequests && now.Sub(c.sent[0].at) >= time.Second {
		c.sent = c.sent[1:]
	}
	c.issued++
	c.sent = append(c.sent, request{ticket: c.issued, at: now})
	return c.issued, 0
}

func interval(rate float64) time.Duration { return time.Duration(float64(time.Second) / rate) }

func (c *controller) grow(now time.Time) {
	step := probeStep
	if !c.found {
		step = searchStep
	}
	if c.rate > 0 && c.delayed >= 2 && now.Sub(c.grown) >= step && c.issued > c.last+1 {
		c.rate *= 1 + c.growth
		c.lostShare = max(0, 1-(1-c.lostShare)*(1+c.growth))
		c.growth = min(searchGrowth, 1.6*c.growth)
		c.grown, c.delayed = now, 0
	}
}

func (c *controller) lastSecond(now time.Time) (accepted float64) {
	for _, s := range c.sent {
		if !s.refused && now.Sub(s.at) < time.Second {
			accepted++
		}
	}
	return accepted
}

func (c *controller) refused(ticket Ticket, hint time.Duration, now time.Time) {
	refusal := c.recordRefusal(ticket, now)
	if ticket <= c.lastBeforeCut {
		return
	}
	if c.streak >= 3*closedStreak {
		c.ignoreUntil = time.Time{}
	}
	switch {
	case now.Before(c.ignoreUntil):
		return
	case c.rate == 0 && c.streak >= closedStreak:
		// What was accepted may be the size of a bucket, and not its rate.
		c.cut(max(1, c.lastSecond(now)), now)
		c.found, c.growth = false, searchGrowth
		c.sampleStart, c.sampled = refusal, int(c.issued-ticket)
	case c.estimate(refusal, now):
	case c.rate > 0 && c.streak >= 2 && c.lastSecond(now) > 0:
		c.cut(min(c.rate, max(c.lastSecond(now), c.rate/4)), now)
	}
	if c.rate > 0 && c.streak >= 2 {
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
	if c.sampleStart.ticket == 0 || c.rate > 0 && span > max(time.Second*9/10, 10*interval(c.rate)) {
		c.sampleStart, c.sampled = refusal, 0
		return false
	}
	sample := largestSample
	if c.rate > 0 {
		sample = min(largestSample, 2+int(c.rate/40))
	}
	requests := float64(refusal.ticket - c.sampleStart.ticket)
	accepted := requests - float64(c.sampled)
	if c.sampled < sample || span <= 0 || accepted < 1 || c.streak > 2 && accepted > 3 {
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
	if c.rate > 0 {
		kept := rate / c.rate
		if kept < 0.5 {
			kept = 0.85 // a deep cut is more likely a limit than noise
		}
		c.lostShare = 1 - (1-c.lostShare)*min(1, kept)
	}
	c.rate, c.lastBeforeCut = max(slowestRate, rate), c.issued
	c.found, c.growth, c.grown = true, probeGrowth, now
	if 1-c.lostShare < noiseShare && c.streak < closedStreak {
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
