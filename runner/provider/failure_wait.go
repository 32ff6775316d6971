package provider

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const longestWait = 24 * time.Hour

func waitOf(number string, unit time.Duration) time.Duration {
	value, err := strconv.ParseFloat(number, 64)
	if err == nil && value > 0 {
		return time.Duration(min(value*float64(unit), float64(longestWait)))
	}
	return 0
}

func waitInHeader(header http.Header, now time.Time) time.Duration {
	after := header.Get("Retry-After")
	wait := cmp.Or(waitOf(header.Get("Retry-After-Ms"), time.Millisecond), waitOf(after, time.Second))
	date, err := http.ParseTime(after)
	if wait > 0 || err != nil {
		return wait
	}
	// The server's clock counts, in case ours is wrong.
	theirs, err := http.ParseTime(header.Get("Date"))
	if err == nil {
		now = theirs
	}
	return min(max(date.Sub(now), 0), longestWait)
}

var (
	waitPhrase = lazyPattern(`(?:again|retry|wait|resets?)[a-z :~]{0,20}?((?:[\d.]+ ?[a-z]+,? ?(?:and )?)+)`)
	waitPart   = lazyPattern(`([\d.]+) ?([a-z]+)`)
)

// waitInMessage reads "try again in 7h12m" or "retry after 2 hours, 5 minutes".
func waitInMessage(message string) (wait time.Duration) {
	phrase := waitPhrase().FindStringSubmatch(strings.ToLower(message))
	if phrase == nil {
		return 0
	}
	for _, part := range waitPart().FindAllStringSubmatch(phrase[1], 4) {
		wait += waitOf(part[1], unitOf(part[2]))
	}
	return min(wait, longestWait)
}

// unitOf is 0 for a word that is no unit of time.
func unitOf(word string) time.Duration {
	switch word {
	case "ms", "millisecond", "milliseconds":
		return time.Millisecond
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return 24 * time.Hour
	}
	return 0
}
