package provider

import "net/http"

const anthropicTokenName = "ANTHROPIC_AUTH_TOKEN"

func authorizeAnthropic(header http.Header, keyName, key string) {
	header.Set("Anthropic-Version", "2023-06-01") // later versions take no temperature on any model
	if keyName == anthropicTokenName {
		header.Set("Authorization", "Bearer "+key)
	} else {
		header.Set("X-Api-Key", key)
	}
}

var claudeName = lazyPattern(`claude-(?:(haiku|sonnet|opus|fable|mythos)-)?(\d)(?:[-.](\d)\b)?`)

func claudeTraits(name string) traits {
	line, version := readFamily(claudeName(), name)
	t := traits{known: version > 0, refused: logprobs, strict: true, marksCache: true}
	t.budgeted, t.summarises = version < 46, version >= 40
	if version >= 47 {
		t.refused |= temperature
	}
	switch {
	case line == "fable" || line == "mythos":
		t.off = impossible
	case version < 50:
	case version == 50 || line == "haiku":
		t.off = disable
	case version == 55 && line == "sonnet":
		t.off = betweenTools
	default:
		t.off = impossible
	}
	return t
}
