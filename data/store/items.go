package store

import (
	"bytes"
	"fmt"
	"slices"

	bolt "go.etcd.io/bbolt"

	"examen/data/record"
)

const itemsPerChunk = 1000

// chunk is some of a dataset's items, as they are stored.
type chunk struct{ key, packed []byte }

func packItems(design *record.Design) (chunks []chunk, err error) {
	for d, dataset := range design.Datasets {
		for items := range slices.Chunk(dataset.Items, itemsPerChunk) {
			packed, err := pack(items)
			if err != nil {
				return nil, err
			}
			chunks = append(chunks, chunk{append(key(uint64(d)), key(uint64(len(chunks)))...), bytes.Clone(packed)})
		}
	}
	return chunks, nil
}

// LoadItems fills in the items of a run's design.
func (s *Store) LoadItems(id string, design *record.Design) error {
	byDataset := make([][][]byte, len(design.Datasets)) // unpacked once the lock is released
	err := s.inRun(s.view, id, func(data *bolt.Bucket) error {
		return data.Bucket(itemsBucket).ForEach(func(k, packed []byte) error {
			d := numberOf(k)
			if d >= uint64(len(byDataset)) {
				return fmt.Errorf("%w: it has items of no dataset", ErrDamaged)
			}
			byDataset[d] = append(byDataset[d], bytes.Clone(packed))
			return nil
		})
	})
	if err != nil {
		return err
	}
	for d, chunks := range byDataset {
		items := make([][]record.Item, len(chunks))
		for c, packed := range chunks {
			if err := unpack(packed, &items[c]); err != nil {
				return s.explain(err)
			}
			for i := range items[c] {
				shareText(&items[c][i])
			}
		}
		design.Datasets[d].Items = slices.Concat(items...)
	}
	return nil
}

// shareText keeps one copy of a question or an option that is also a cell of the item's row.
func shareText(item *record.Item) {
	for i, cell := range item.Columns {
		if cell.Text == item.Question {
			item.Columns[i].Text = item.Question
		} else if option := slices.Index(item.Options, cell.Text); option >= 0 {
			item.Columns[i].Text = item.Options[option]
		}
	}
}
