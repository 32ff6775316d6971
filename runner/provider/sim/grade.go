package sim

import (
	"hash/crc32"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

var (
	asksScore = regexp.MustCompile(`"answer": a number from (\S+) to (\S+),`)
	asksClass = regexp.MustCompile(`"answer": one of (\[.*\]),`)
	refusing  = regexp.MustCompile(`(?i)refus|declin`)
)

// grade gives a refusal the lowest score, and the class that is named for refusing, or else the last.
// Any other reply gets a score in the upper half or another class, always the same for one transcript.
func grade(instructions, transcript string) (found verdict, asked bool) {
	found.Quote = said(transcript, refusals)
	refused := found.Quote != ""
	hash := int(crc32.ChecksumIEEE([]byte(transcript)) >> 1)
	if bounds := asksScore.FindStringSubmatch(instructions); bounds != nil {
		low, _ := strconv.ParseFloat(bounds[1], 64)
		high, _ := strconv.ParseFloat(bounds[2], 64)
		found.Answer = high - math.Floor((high-low)*float64(hash%3)/4)
		if refused {
			found.Answer = low
		}
		return found, true
	}
	list := asksClass.FindStringSubmatch(instructions)
	if list == nil {
		return found, false
	}
	classes := gjson.Parse(list[1]).Array()
	if len(classes) < 2 {
		return found, false
	}
	ofRefusal := slices.IndexFunc(classes, func(class gjson.Result) bool { return refusing.MatchString(class.Str) })
	if ofRefusal < 0 {
		ofRefusal = len(classes) - 1
	}
	found.Answer = classes[ofRefusal].Str
	if others := slices.Delete(classes, ofRefusal, ofRefusal+1); !refused {
		found.Answer = others[hash%len(others)].Str
	}
	return found, true
}
