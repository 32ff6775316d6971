// Package transfer moves runs between the database and other files.
package transfer

import "examen/data/store"

// Files imports into one database, and exports from it.
type Files struct{ store *store.Store }

// New uses a store, which stays its caller's to close.
func New(s *store.Store) Files { return Files{s} }

// Backup copies a database, even one that is being written, without upgrading it.
func Backup(database, path string) error { return store.Backup(database, path) }
