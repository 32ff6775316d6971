package record

import "strings"

// EndingOfStop recovers the ending of a trial from the words of its Stop, which
// are all that a format 1 database, its exports and Inspect's logs have.
func EndingOfStop(stop string) Ending {
	switch {
	case stop == "":
		return Finished
	case strings.HasPrefix(stop, "a refusal"), stop == "content_filter":
		return Refused
	case stop == "the token cap", stop == "max_tokens", stop == "model_length":
		return TokenCap
	case strings.HasSuffix(stop, " turns"), stop == "message limit":
		return TurnCap
	case strings.HasSuffix(stop, " output tokens"), stop == "token limit":
		return OutputCap
	case strings.HasSuffix(stop, " seconds"), stop == "time limit", stop == "working limit":
		return TimeCap
	case stop == "a full context", stop == "context limit":
		return ContextFull
	}
	return OtherLimit
}
