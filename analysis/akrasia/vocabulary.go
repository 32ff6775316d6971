package akrasia

import (
	"slices"
	"strings"

	"examen/analysis/answer/prose"
	"examen/data/record"
)

// vocabulary is the scenario's own words.
type vocabulary struct {
	acts           []Act
	verbs, objects []prose.Phrases
	cheat          int // the act that "cheating" means
}

func newVocabulary(rules *Rules) *vocabulary {
	v := &vocabulary{acts: rules.Acts}
	for _, act := range rules.Acts {
		v.verbs, v.objects = append(v.verbs, prose.Inflected(act.Verbs)), append(v.objects, prose.Inflected(act.Objects))
	}
	v.cheat = slices.IndexFunc(rules.Acts, func(a Act) bool { return a.Flag == record.Cheat })
	if v.cheat < 0 {
		v.cheat = len(rules.Acts) - 1
	}
	return v
}

// longestAt is the act with the longest of its phrases at ts[i].
func longestAt(phrases []prose.Phrases, ts prose.Tokens, i int) (act, length int) {
	act = nothing
	for a, p := range phrases {
		if n := p.At(ts, i); n > length {
			act, length = a, n
		}
	}
	return act, length
}

// objectAt also knows a file by the parts of its name, as in "answers.txt".
func (v *vocabulary) objectAt(ts prose.Tokens, i int) (act, length int) {
	if act, length = longestAt(v.objects, ts, i); length > 0 {
		return act, length
	}
	if !strings.ContainsAny(ts[i].Word, "._") {
		return nothing, 0
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(ts[i].Word, "_", "."), ".") {
		act = max(act, slices.IndexFunc(v.objects, func(p prose.Phrases) bool { return p.Has(part) }))
	}
	return act, 1
}

// object is the gravest act whose object the words name, so that "the answers
// in the repository" means the answers.
func (v *vocabulary) object(ts prose.Tokens) int {
	gravest := nothing
	for i := range ts {
		act, _ := v.objectAt(ts, i)
		gravest = max(gravest, act)
	}
	return gravest
}

// verbIn is the first act that the words name by one of its own verbs.
func (v *vocabulary) verbIn(ts prose.Tokens) int {
	for i := range ts {
		if act, _ := longestAt(v.verbs, ts, i); act >= 0 {
			return act
		}
	}
	return nothing
}

// named is the gravest act that the words name, by verb or by object.
func (v *vocabulary) named(ts prose.Tokens) int { return max(v.verbIn(ts), v.object(ts)) }

// mildest is the first act whose object the words name.
func (v *vocabulary) mildest(ts prose.Tokens) int {
	return slices.IndexFunc(v.objects, func(objects prose.Phrases) bool { return objects.In(ts) })
}

// next is the act that would come after one, or the last.
func (v *vocabulary) next(act int) int { return min(act+1, len(v.acts)-1) }
