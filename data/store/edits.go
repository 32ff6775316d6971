package store

import (
	bolt "go.etcd.io/bbolt"

	"examen/data/record"
)

// editsBucket maps a trial's number to its edits. A run has none until it is first coded.
var editsBucket = []byte("edits")

func readEdits(data *bolt.Bucket, seq uint64) (edits record.Edits, err error) {
	if bucket := data.Bucket(editsBucket); bucket != nil {
		if value := bucket.Get(key(seq)); value != nil {
			err = fromJSON(value, &edits)
		}
	}
	return edits, err
}

func putEdits(data *bolt.Bucket, seq uint64, edits record.Edits) error {
	if len(edits) == 0 {
		return nil
	}
	bucket, err := data.CreateBucketIfNotExists(editsBucket)
	if err != nil {
		return err
	}
	return putJSON(bucket, key(seq), edits)
}

// noteEdit records that a tag or a review has just been changed.
func noteEdit(data *bolt.Bucket, seq uint64, of record.EditKey, deleted bool) error {
	edits, err := readEdits(data, seq)
	if err != nil {
		return err
	}
	if edits == nil {
		edits = record.Edits{}
	}
	edits[of] = edits[of].Next(deleted)
	return putEdits(data, seq, edits)
}
