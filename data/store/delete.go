package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	bolt "go.etcd.io/bbolt"

	"examen/data/record"
)

// Delete removes runs with their trials and tags, and then every trace of them
// in the file. If one is live or unknown, it removes none.
func (s *Store) Delete(ids ...string) error {
	if err := s.checkWritable(); err != nil {
		return err
	}
	leases := map[string]*lease{}
	for _, id := range ids {
		if leases[id] != nil {
			continue
		}
		lease, err := s.leaseOf(id)
		if errors.Is(err, ErrInUse) {
			return fmt.Errorf("%w; stop it first", err)
		} else if err != nil {
			return err
		}
		defer lease.release()
		leases[id] = lease
	}
	err := s.update(func(tx *bolt.Tx) error {
		err := tx.Bucket(metaBucket).Put(unpurgedKey, []byte("1"))
		for id := range leases {
			err = errors.Join(err, deleteRun(tx, id))
		}
		return errors.Join(err, s.dropAbandonedImports(tx))
	})
	if err != nil {
		return err
	}
	for _, lease := range leases {
		lease.remove()
	}
	if err := s.purge(); err != nil {
		return fmt.Errorf("the runs are deleted, but their text stays in the file "+
			"until a later command can rewrite it: %w", err)
	}
	return nil
}

// purge gets rid of what deleted runs left in the file's free pages. It rewrites
// the file, or where there is no room for that, wipes them.
func (s *Store) purge() error {
	const bytesPerTransaction = 16 << 20
	done := func(tx *bolt.Tx) error { return tx.Bucket(metaBucket).Delete(unpurgedKey) }
	err := s.rewrite(func(to, from *bolt.DB) error {
		if err := bolt.Compact(to, from, bytesPerTransaction); err != nil {
			return err
		}
		return to.Update(done)
	})
	if err == nil || errors.Is(err, ErrDamaged) {
		return err
	}
	return s.with(toWrite, func(db *bolt.DB, _ fs.FileInfo) error {
		if err := db.View(wipeFreePages); err != nil {
			return err
		}
		return db.Update(done)
	})
}

func wipeFreePages(tx *bolt.Tx) error {
	file, err := os.OpenFile(tx.DB().Path(), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	blank := make([]byte, tx.DB().Info().PageSize)
	for id := 0; ; id++ {
		page, err := tx.Page(id)
		switch {
		case err != nil:
			return err
		case page == nil:
			return errors.Join(file.Truncate(tx.Size()), file.Sync())
		case page.Type != "free":
			continue
		}
		if _, err := file.WriteAt(blank, int64(id)*int64(len(blank))); err != nil {
			return err
		}
	}
}

func deleteRun(tx *bolt.Tx, id string) error {
	k := runKey(id)
	return errors.Join(deleteTags(tx, k), tx.Bucket(runsBucket).Delete(k), tx.Bucket(dataBucket).DeleteBucket(k))
}

// dropAbandonedImports removes what is left of imports whose process died.
func (s *Store) dropAbandonedImports(tx *bolt.Tx) error {
	var abandoned []string
	err := tx.Bucket(runsBucket).ForEach(func(_, value []byte) error {
		var run record.Run
		if fromJSON(value, &run) == nil && run.Importing && !s.leased(run.ID) {
			abandoned = append(abandoned, run.ID)
		}
		return nil
	})
	for _, id := range abandoned {
		err = errors.Join(err, deleteRun(tx, id))
	}
	return err
}
