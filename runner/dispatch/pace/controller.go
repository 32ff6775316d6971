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

	closedStreak  = 4                // refusals in a row that end an unlimited start
	keptRequests  = 32               // remembered, however long ago they were sent
	certainStreak = 3 * closedStreak // refusals in a row that cannot be noise
	largestSample = 25               // refusals for one estimate
	sparseShare   = 0.04             // refusals rarer than this are expected while probing

	// The rate grows quickly until the limit is found, and gently after that.
	searchStep, searchGrowth = 150 * time.Millisecond, 0.4
	probeStep, probeGrowth   = time.Second, 0.01
	acceleration             = 1.6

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

	found   bool    // the rate is an estimate of the limit, and no longer a search for it
	growth  float64 // the share by which the rate grows next
	grown   time.Time
	delayed int // how often the rate, and not a lack of work, has delayed a request since it grew

	sampleStart request // the refusal at which the current sample began
	sampled     int     // refusals since then
	last        Ticket  // the latest refused
	streak      int     // refusals in a row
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

func (c *controller) limited() bool { return c.rate > 0 }

func interval(rate float64) time.Duration { return time.Duration(float64(time.Second) / rate) }

func (c *controller) grow(now time.Time) {
	step := probeStep
	if !c.found {
		step = searchStep
	}
	rateBinds := c.limited() && c.delayed >= 2
	justRefused := c.issued <= c.last+1
	if rateBinds && !justRefused && now.Sub(c.grown) >= step {
		c.rate *= 1 + c.growth
		c.lostShare = max(0, 1-(1-c.lostShare)*(1+c.growth))
		c.growth = min(searchGrowth, acceleration*c.growth)
		c.grown, c.delayed = now, 0
	}
}
