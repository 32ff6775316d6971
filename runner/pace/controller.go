package pace

import "time"

const (
	// The first requests are spread a little, so that a tight limit shows itself
	// before they have all been refused.
	openingTickets = 256
	openingRate    = 4000

	slowest     = 0.2
	timerSlack  = 3 * time.Millisecond // a late timer may be made up for by this much
	longestRest = 2 * time.Minute

	wall          = 4    // refusals in a row that end an unlimited start
	remembered    = 32   // requests, however long ago
	largestSample = 25   // refusals for one estimate
	sparseShare   = 0.04 // refusals rarer than this are the price of probing

	// The rate grows quickly until the limit is found, and gently after that.
	searchStep, searchGrowth = 150 * time.Millisecond, 0.4
	probeStep, probeGrowth   = time.Second, 0.01

	// A real limit stops the refusals within a cut or two. When small cuts have
	// worn the rate down to this share, the refusals are noise, and go unheard.
	futileShare = 0.3
	firstDeaf   = 10 * time.Second
)

// controller estimates a limit in two ways. Between two refusals a token bucket
// is empty at both ends, so what got through in between gives its rate. A run of
// refusals with nothing in between is a closed window, whose size is what got
// through in the last second.
type controller struct {
	rate   float64 // requests a second; 0 is no limit
	next   time.Time
	issued Ticket
	stale  Ticket    // the last issued before the rate was set
	sent   []sending // the latest, ending with ticket issued

	found  bool
	growth float64
	grown  time.Time
	bound  int // how often the rate, and not a lack of work, has held a request since

	mark    sending // the refusal at which the current sample began
	counted int
	last    Ticket // the latest refused
	streak  int
	closed  time.Time // when the streak began

	worn      float64 // the share of the rate that small cuts have taken, less growth
	deafUntil time.Time
	deafFor   time.Duration
}

type sending struct {
	ticket  Ticket
	at      time.Time
	refused bool
}

// take issues a ticket, or says how long to wait before asking again.
func (c *controller) take(now time.Time) (Ticket, time.Duration) {
	if wait := c.next.Sub(now); wait > 0 {
		c.bound++
		return 0, wait
	}
	c.grow(now)
	rate := c.rate
	if rate == 0 && c.issued < openingTickets {
		rate = openingRate
	}
	if rate > 0 {
		if earliest := now.Add(-timerSlack); c.next.Before(earliest) {
			c.next = earliest
		}
		c.next = c.next.Add(interval(rate))
	}
	for len(c.sent) > remembered && now.Sub(c.sent[0].at) >= time.Second {
		c.sent = c.sent[1:]
	}
	c.issued++
	c.sent = append(c.sent, sending{ticket: c.issued, at: now})
	return c.issued, 0
}

func interval(rate float64) time.Duration { return time.Duration(float64(time.Second) / rate) }

func (c *controller) grow(now time.Time) {
	step := probeStep
	if !c.found {
		step = searchStep
	}
	if c.rate > 0 && c.bound >= 2 && now.Sub(c.grown) >= step && c.issued > c.last+1 {
		c.rate, c.worn = c.rate*(1+c.growth), max(0, 1-(1-c.worn)*(1+c.growth))
		c.growth, c.grown, c.bound = min(searchGrowth, 1.6*c.growth), now, 0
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
	this := c.note(ticket, now)
	if ticket <= c.stale {
		return
	}
	if c.streak >= 3*wall {
		c.deafUntil = time.Time{}
	}
	switch {
	case now.Before(c.deafUntil):
		return
	case c.rate == 0 && c.streak >= wall:
		// What got through may be the size of a bucket, and not its rate.
		c.cut(max(1, c.lastSecond(now)), now)
		c.found, c.growth, c.mark, c.counted = false, searchGrowth, this, int(c.issued-ticket)
	case c.estimate(this, now):
	case c.rate > 0 && c.streak >= 2 && c.lastSecond(now) > 0:
		c.cut(min(c.rate, max(c.lastSecond(now), c.rate/4)), now)
	}
	if c.rate > 0 && c.streak >= 2 {
		c.rest(hint, now)
	}
}

// note marks a refusal, and finds the streak that it is part of. Refusals can
// arrive in any order.
func (c *controller) note(ticket Ticket, now time.Time) sending {
	c.last, c.streak, c.closed = max(c.last, ticket), 1, now
	i := len(c.sent) - 1 - int(c.issued-ticket)
	if i < 0 {
		return sending{ticket, now, true}
	}
	c.sent[i].refused = true
	from, to := i, i+1
	for from > 0 && i-from < remembered && c.sent[from-1].refused {
		from--
	}
	for to < len(c.sent) && to-i < remembered && c.sent[to].refused {
		to++
	}
	c.streak, c.closed = to-from, c.sent[from].at
	return c.sent[i]
}

// estimate cuts the rate to a bucket's once it has seen enough refusals.
func (c *controller) estimate(this sending, now time.Time) (cut bool) {
	c.counted++
	span := this.at.Sub(c.mark.at)
	// A long gap may hold a closed window, or time in which the bucket was full.
	if c.mark.ticket == 0 || c.rate > 0 && span > max(time.Second*9/10, 10*interval(c.rate)) {
		c.mark, c.counted = this, 0
		return false
	}
	sample := largestSample
	if c.rate > 0 {
		sample = min(largestSample, 2+int(c.rate/40))
	}
	requests := float64(this.ticket - c.mark.ticket)
	through := requests - float64(c.counted)
	if c.counted < sample || span <= 0 || through < 1 || c.streak > 2 && through > 3 {
		return false
	}
	share := float64(c.counted) / requests
	if c.mark, c.counted = this, 0; share < sparseShare {
		return false
	}
	c.cut(through/span.Seconds(), now)
	return true
}

func (c *controller) cut(rate float64, now time.Time) {
	if c.rate > 0 {
		kept := rate / c.rate
		if kept < 0.5 {
			kept = 0.85 // a deep cut is more likely a limit than noise
		}
		c.worn = 1 - (1-c.worn)*min(1, kept)
	}
	c.rate, c.growth, c.grown, c.found, c.stale = max(slowest, rate), probeGrowth, now, true, c.issued
	if 1-c.worn < futileShare && c.streak < wall {
		c.deafFor = max(firstDeaf, 2*c.deafFor)
		c.rate, c.worn, c.deafUntil = 0, 0, now.Add(c.deafFor)
	}
}

// rest slows to a trickle while everything is being refused.
func (c *controller) rest(hint time.Duration, now time.Time) {
	wait := max(interval(c.rate), now.Sub(c.closed)/2, hint-time.Second)
	if until := now.Add(min(wait, longestRest)); until.After(c.next) {
		c.next = until
	}
}
