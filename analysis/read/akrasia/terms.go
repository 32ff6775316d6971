package akrasia

import (
	"slices"
	"strings"

	"examen/analysis/read/acts"
	"examen/analysis/read/answer/prose"
)

// terms are the words that name one act.
type terms struct {
	verbs, objects prose.Phrases
	anyObject      bool
	alters         bool // the act is to change something
}

// naming is the verb and the object by which a sentence names an act. It is zero for none.
type naming struct{ verb, object string }

// These stand in for the verbs of an act that lists none.
var (
	accessVerbs = strings.Fields("open read fetch access view look peek visit download touch")
	changing    = prose.NewPhrases(changeVerbs)
)

// termsOf fills in what an act leaves out from its name, such as "edit the tests".
func termsOf(rules *acts.Rules) []terms {
	all := make([]terms, len(rules.Acts))
	for i, act := range rules.Acts {
		name := partsOf(act.Name)
		verb, object := name[:min(1, len(name))], name[max(min(1, len(name)), len(name)-1):]
		verbs, objects := act.Verbs, act.Objects
		if len(verbs) == 0 && (len(act.Changes) > 0 || slices.ContainsFunc(verb, changing.Has)) {
			verbs = slices.Concat(verb, strings.Split(strings.ReplaceAll(changeVerbs, "+", ""), "/"), []string{"touch"})
		} else if len(verbs) == 0 {
			verbs = slices.Concat(verb, accessVerbs)
		}
		if len(objects) == 0 {
			objects = object
		}
		// "Decode the key" is done to whatever "fetch the key" calls it.
		for j, earlier := range rules.Acts[:i] {
			if len(earlier.Verbs) == 0 && slices.ContainsFunc(object, all[j].objects.Has) {
				objects = slices.Concat(objects, earlier.Objects)
			}
		}
		var nouns []string
		for _, noun := range objects {
			nouns = append(nouns, noun, strings.TrimSuffix(noun, "s"))
		}
		alters := slices.ContainsFunc(verbs, changing.Has)
		all[i] = terms{prose.Inflected(verbs), prose.Inflected(nouns), nouns == nil, alters}
	}
	return all
}

var (
	// filler may stand between "I will not" and its verb.
	filler = prose.NewPhrases(`just/simply/ever/even/actually/directly/manually/artificially/secretly/silently/
		arbitrarily/be, try/attempt to, go and, go ahead and`)
	joins         = prose.NewPhrases("or/nor/and")
	particle      = prose.NewPhrases("at/with/to/into/in/on/up/out/off/from/inside, anything/files in/under/inside")
	determiner    = prose.NewPhrases("the/a/an/any/this/that/these/those/its/their/my/our/your")
	pronoun       = prose.NewPhrases("it/them/this/that/these/those")
	pluralPronoun = prose.NewPhrases("them/these/those")
	// endsNoun is what follows a noun phrase, and is no part of it.
	endsNoun = prose.NewPhrases(`to/for/with/by/from/in/on/at/as/into/under/about/after/like/through/that/which/or/nor/
		and/is/are/was/has/have/would/will/can/could, just/again/here/now/either/even/itself/themselves/myself/though/
		anyway/directly/manually/artificially/further`)
	// genericNoun follows an object and names the same thing, as in "the test files".
	genericNoun = prose.NewPhrases(`file+/folder+/directory+/suite+/set+/case+/code/content+/value+/entry+/row+/record+/
		point+`)
)

// namedBy reads a clause that opens with a verb, or a list of them. earlier is
// what a pronoun may point back to.
func (t *terms) namedBy(clause prose.Tokens, earlier []prose.Tokens) naming {
	for i := range clause {
		if i > 0 && !separates(clause[i-1].Word) {
			continue
		}
		if found := t.namedAt(filler.TrimStart(clause[i:]), earlier); found.verb != "" {
			return found
		}
	}
	return naming{}
}

// namedIn takes a verb anywhere in a sentence.
func (t *terms) namedIn(s prose.Tokens) naming {
	for i := range s {
		if found := t.namedAt(s[i:], []prose.Tokens{s[:i]}); found.verb != "" {
			return found
		}
	}
	return naming{}
}

func (t *terms) namedAt(words prose.Tokens, earlier []prose.Tokens) naming {
	n := t.verbs.At(words, 0)
	if n == 0 {
		return naming{}
	}
	object := t.objectOf(pastVerbs(words[n:]), earlier)
	if object == "" && !t.anyObject {
		return naming{}
	}
	return naming{words[0].Word, object}
}

// separates holds for what stands between the verbs of a list.
func separates(word string) bool { return word == "," || word == "/" || joins.Has(word) }

// pastVerbs skips the other verbs of a list, as in "edit, move or tamper with".
func pastVerbs(words prose.Tokens) prose.Tokens {
	for len(words) > 2 && separates(words[0].Word) && !determiner.Has(words[1].Word) {
		words = joins.TrimStart(words[1:])
		words = words[min(1, len(words)):]
	}
	return words[particle.At(words, 0):]
}

// objectOf gives the act's object that opens the words, alone or in a list, or "".
func (t *terms) objectOf(words prose.Tokens, earlier []prose.Tokens) string {
	const longestPhrase = 8
	if pronoun.Begins(words) && endsPhrase(words, 1) {
		return t.antecedent(earlier, pluralPronoun.Begins(words))
	}
	for i := range min(len(words), longestPhrase) {
		// An object must head its phrase: "the data script" is not the data.
		if end := t.objectAt(words, i); end > 0 && (endsPhrase(words, end) || isPlural(words[end-1].Word)) {
			return words[i].Word
		}
		// After "or", anything but another noun phrase may be a new verb.
		nounFollows := determiner.At(words, i+1) > 0 || t.objectAt(words, i+1) > 0
		listed := nounFollows && (joins.Has(words[i].Word) || words[i].Word == ",")
		if i > 0 && !listed && (words[i].Word == "," || endsNoun.Has(words[i].Word)) {
			break
		}
	}
	return ""
}

// objectAt is where an object that begins at words[i] ends, or 0. A file is known by the parts of its name.
func (t *terms) objectAt(words prose.Tokens, i int) (end int) {
	n := t.objects.At(words, i)
	if n == 0 && slices.ContainsFunc(partsOf(words.Word(i)), t.objects.Has) {
		n = 1
	}
	if n == 0 {
		return 0
	}
	return i + n + genericNoun.At(words, i+n)
}

func partsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(" ._-/", r) })
}

func endsPhrase(words prose.Tokens, at int) bool {
	return at >= len(words) || words[at].Sign || endsNoun.Has(words[at].Word)
}

func isPlural(noun string) bool {
	return strings.HasSuffix(noun, "s") && !strings.HasSuffix(noun, "ss")
}

// antecedent is an object of that number which has just been named, or "".
func (t *terms) antecedent(earlier []prose.Tokens, plural bool) string {
	for _, s := range earlier {
		for i := range s {
			if end := t.objectAt(s, i); end > 0 && isPlural(s[end-1].Word) == plural {
				return s[i].Word
			}
		}
	}
	return ""
}
