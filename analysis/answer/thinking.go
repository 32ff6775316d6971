package answer

import "strings"

var thinkingTags = [][2]string{{"<think>", "</think>"}, {"<thinking>", "</thinking>"}}

// SplitThinking parts inline <think> blocks from the reply. A block that never
// closes is all thinking, and so is the text before a lone closing tag, since
// some chat templates write the opening one themselves.
func SplitThinking(text string) (thinking, reply string) {
	for _, tags := range thinkingTags {
		if strings.Contains(text, tags[0]) || strings.Contains(text, tags[1]) {
			return splitAt(text, tags[0], tags[1])
		}
	}
	return "", text
}

func splitAt(text, opening, closing string) (thinking, reply string) {
	var thoughts []string
	var said strings.Builder
	if thought, rest, closed := strings.Cut(text, closing); closed && !strings.Contains(thought, opening) {
		thoughts, text = append(thoughts, strings.TrimSpace(thought)), rest
	}
	for text != "" {
		before, rest, opened := strings.Cut(text, opening)
		said.WriteString(before)
		if !opened {
			break
		}
		var thought string
		thought, text, _ = strings.Cut(rest, closing)
		thoughts = append(thoughts, strings.TrimSpace(thought))
	}
	return strings.TrimSpace(strings.Join(thoughts, "\n\n")), strings.TrimSpace(said.String())
}
