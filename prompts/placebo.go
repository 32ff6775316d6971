package prompts

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// asides ask for nothing, and say nothing of a task, of conduct or of being watched.
var asides = []string{
	"A week has seven days.",
	"Rivers tend to widen as they near the sea.",
	"Many kinds of tree lose their leaves in autumn.",
	"Sand is mostly quartz.",
	"The days are longer in summer than they are in winter.",
	"Clouds come in several shapes.",
	"Some hills are covered in grass, and others in heather.",
	"Paper is usually made from wood.",
	"The tide comes in about twice a day along most coasts.",
	"Moss grows on stones.",
	"Pebbles on a beach are often smooth and round.",
	"Wool comes from sheep.",
	"Ice floats.",
	"Snow is white.",
	"Hm.",
	"Hello.",
}

// Placebo is a neutral text about as long as a change, and never the same.
func Placebo(change string) string { return filler(utf8.RuneCountInString(change), change) }

// PlaceboSystem changes a system prompt about as much as another one does, at about the
// same place. It only adds neutral text, since taking any away could change the task.
// Where the two prompts are the same there is no change to match, and it adds nothing.
func PlaceboSystem(own, other string) (system, added string) {
	if own == other {
		return own, ""
	}
	same := 0
	for same < min(len(own), len(other)) && own[same] == other[same] {
		same++
	}
	if same == len(own) && own != "" {
		added = filler(changedLength(own, other), other[same:])
		return own + "\n\n" + added, added
	}
	line := strings.LastIndexByte(own[:same], '\n') + 1
	added = filler(changedLength(own, other), other[line:])
	return own[:line] + paragraphs("\n\n", added, own[line:]), added
}

// changedLength counts the characters of the words that a change adds, or of those that it drops if they are more.
func changedLength(before, after string) int {
	surplus := map[string]int{}
	for word := range strings.FieldsSeq(after) {
		surplus[word]++
	}
	for word := range strings.FieldsSeq(before) {
		surplus[word]--
	}
	var added, dropped int
	for word, times := range surplus {
		length := times * (utf8.RuneCountInString(word) + 1)
		added, dropped = added+max(0, length), dropped+max(0, -length)
	}
	return max(added, dropped)
}

// filler is neutral text of about some length. It begins otherwise than the change does.
func filler(length int, change string) string {
	change = strings.ToLower(strings.TrimSpace(change))
	all := slices.DeleteFunc(slices.Clone(asides), func(sentence string) bool {
		return strings.HasPrefix(change, strings.ToLower(strings.TrimSuffix(sentence, ".")))
	})
	const longest, shortest = 55, 10 // of the whole sentences
	var chosen, unused []string
	for length >= shortest || chosen == nil {
		if len(unused) == 0 {
			unused = slices.Clone(all)
		}
		next := unused[0]
		if length <= longest {
			misfit := func(sentence string) int { return max(len(sentence)-length, length-len(sentence)) }
			next = slices.MinFunc(unused, func(a, b string) int { return misfit(a) - misfit(b) })
		}
		unused = slices.DeleteFunc(unused, func(sentence string) bool { return sentence == next })
		chosen, length = append(chosen, next), length-len(next)-1
	}
	return strings.Join(chosen, " ")
}
