package store

import (
	"strings"

	bolt "go.etcd.io/bbolt"

	"examen/data/record"
)

// Prompts are stored once and shared. Text number 2n is the nth of the texts
// bucket, and 2n+1 is the system prompt of the design's nth wording.

const (
	shortestShared = 24
	// Trials of one item come close together, so a bounded index finds nearly
	// every repeat, and a miss costs only a second copy.
	textIndexBytes = 8 << 20
)

// textIndex knows the numbers of a run's recent texts, both ways.
type textIndex struct {
	wordings []record.Wording
	numbers  map[string]uint64
	texts    map[uint64]string
	bytes    int
}

func (x *textIndex) share(design *record.Design) {
	x.wordings = design.Wordings
	x.forget()
}

func (x *textIndex) forget() {
	x.numbers, x.texts, x.bytes = map[string]uint64{}, map[uint64]string{}, 0
	for i, wording := range x.wordings {
		x.numbers[wording.System] = uint64(2*i + 1)
	}
}

func (x *textIndex) remember(text string, ref uint64) {
	if x.numbers == nil || x.bytes > textIndexBytes {
		x.forget()
	}
	x.numbers[text], x.texts[ref] = ref, text
	x.bytes += len(text) + 100
}

func (x *textIndex) put(texts *bolt.Bucket, step *record.Step) (uint64, error) {
	if step.Kind != record.System && step.Kind != record.User || len(step.Text) < shortestShared {
		return 0, nil
	}
	if ref, known := x.numbers[step.Text]; known {
		return ref, nil
	}
	n, err := texts.NextSequence()
	if err != nil {
		return 0, err
	}
	x.remember(strings.Clone(step.Text), 2*n)
	return 2 * n, texts.Put(key(n), seal([]byte(step.Text)))
}

func (x *textIndex) get(data *bolt.Bucket, ref uint64) (string, error) {
	if ref%2 == 1 {
		if x.wordings == nil {
			var design record.Design
			if err := unpack(data.Get(designKey), &design); err != nil {
				return "", err
			}
			x.share(&design)
		}
		return x.wordings[ref/2].System, nil
	}
	if text, known := x.texts[ref]; known {
		return text, nil
	}
	value, err := unseal(data.Bucket(textsBucket).Get(key(ref / 2)))
	if err != nil {
		return "", err
	}
	text := string(value)
	x.remember(text, ref)
	return text, nil
}
