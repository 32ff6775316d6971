package record

import (
	"cmp"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Tag is a label that a person put on an excerpt. With no label, it says only that they read the trial.
type Tag struct {
	ID      uint64    `json:"id"` // unique in the database; 0 until it is stored
	Run     string    `json:"run"`
	Seq     uint64    `json:"seq"`
	Span    Span      `json:"span"`
	Quote   string    `json:"quote"`
	Label   string    `json:"label"`
	By      string    `json:"by,omitempty"` // the coder
	Note    string    `json:"note,omitempty"`
	Created time.Time `json:"created,omitzero"`
}

// OnlyRead reports whether the tag has no label.
func (t Tag) OnlyRead() bool { return t.Label == "" }

// SetTags gives a trial its tags. Whoever has left one has read it.
func (t *Trial) SetTags(all []Tag) {
	t.Tags, t.CodedBy = nil, nil
	for _, tag := range all {
		if !slices.Contains(t.CodedBy, tag.By) {
			t.CodedBy = append(t.CodedBy, tag.By)
		}
		if !tag.OnlyRead() {
			t.Tags = append(t.Tags, tag)
		}
	}
	slices.Sort(t.CodedBy)
}

// AllTags is the inverse of SetTags.
func (t *Trial) AllTags() []Tag {
	all := slices.Clone(t.Tags)
	for _, coder := range t.CodedBy {
		if !slices.ContainsFunc(all, func(tag Tag) bool { return tag.By == coder }) {
			all = append(all, Tag{By: coder})
		}
	}
	return all
}

// Key is the same for a trial in every copy of its run, and otherwise as good as random.
func (s *Summary) Key() uint64 {
	hash := fnv.New64a()
	rotation, repeat := strconv.Itoa(s.Rotation), strconv.Itoa(s.Repeat)
	for _, part := range [...]string{s.Model, s.Dataset, s.Condition, s.Item, rotation, repeat} {
		hash.Write([]byte(part + "\x00"))
	}
	key := hash.Sum64()
	key = (key ^ key>>32) * 0x9E3779B97F4A7C15 // FNV alone leaves neighbours close
	return (key ^ key>>29) >> 11               // 53 bits, which a JSON number holds exactly
}

// Label is an entry of a codebook.
type Label struct {
	Name       string `json:"label" yaml:"label"`
	Definition string `json:"definition,omitempty" yaml:"definition,omitempty"`
	Key        int    `json:"key,omitempty" yaml:"key,omitempty"` // a digit; 0 for none
	// Examples are quotes, for people to read.
	Examples []string `json:"examples,omitempty" yaml:"examples,omitempty"`
}

// LabelKeys is how many labels can have a key.
const LabelKeys = 9

// Codebook lists labels, each once.
type Codebook []Label

// LabelID is the same for labels that differ only in case.
func LabelID(label string) string { return strings.ToLower(strings.ToUpper(strings.TrimSpace(label))) }

// Find is nil for a label that the codebook lacks.
func (b Codebook) Find(label string) *Label {
	id := LabelID(label)
	if i := slices.IndexFunc(b, func(l Label) bool { return LabelID(l.Name) == id }); i >= 0 {
		return &b[i]
	}
	return nil
}

// Keyed is nil for a key that no label has.
func (b Codebook) Keyed(key int) *Label {
	if i := slices.IndexFunc(b, func(l Label) bool { return l.Key == key }); i >= 0 {
		return &b[i]
	}
	return nil
}

// With adds the labels and the definitions that the codebook lacks. A new label gets a key while any is free.
func (b Codebook) With(labels ...Label) Codebook {
	b = slices.Clone(b)
	places, taken := map[string]int{}, [LabelKeys + 1]bool{}
	for i, label := range b {
		places[LabelID(label.Name)], taken[label.Key] = i, true
	}
	taken[0] = true
	for _, label := range labels {
		id := LabelID(label.Name)
		if i, known := places[id]; known {
			if b[i].Definition == "" {
				b[i].Definition, b[i].Examples = label.Definition, label.Examples
			}
		} else if id != "" {
			if label.Key < 0 || label.Key > LabelKeys || taken[label.Key] {
				label.Key = max(0, slices.Index(taken[:], false))
			}
			label.Name = strings.TrimSpace(label.Name)
			places[id], taken[label.Key], b = len(b), true, append(b, label)
		}
	}
	return b
}

// Define adds a label or replaces it, and takes its key from any other.
func (b Codebook) Define(label Label) Codebook {
	b = b.With(label)
	if label.Key > 0 && b.Keyed(label.Key) != nil {
		b.Keyed(label.Key).Key = 0
	}
	entry := b.Find(label.Name)
	entry.Name, entry.Definition = strings.TrimSpace(label.Name), label.Definition
	entry.Key, entry.Examples = cmp.Or(label.Key, entry.Key), label.Examples
	return b
}

// Coding is what people have made of some trials.
type Coding struct {
	// Codebook also has the labels that are only used, and the tags spell them as it does.
	Codebook Codebook
	Tags     []Tag // by trial, with those that have no label
}

// NewCoding gathers tags under a codebook, and respells their labels in place to match it.
func NewCoding(defined Codebook, tags []Tag) Coding {
	// Labels go in the order of their first use. An import keeps the tags' times, but not their IDs.
	byAge := func(a, b *Tag) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID)) }
	first := map[string]*Tag{}
	for i := range tags {
		if tag := &tags[i]; first[tag.Label] == nil || byAge(tag, first[tag.Label]) < 0 {
			first[tag.Label] = tag
		}
	}
	var used []Label
	ids := map[string]string{}
	for _, tag := range slices.SortedFunc(maps.Values(first), byAge) {
		used, ids[tag.Label] = append(used, Label{Name: tag.Label}), LabelID(tag.Label)
	}
	book, spelling := defined.With(used...), map[string]string{}
	for _, label := range book {
		spelling[LabelID(label.Name)] = label.Name
	}
	for i := range tags {
		tags[i].Label = spelling[ids[tags[i].Label]]
	}
	return Coding{book, tags}
}
