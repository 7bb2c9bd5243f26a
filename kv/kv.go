// Package kv is an ordered key-value store with transactions. Keys are any bytes, and sort as bytes do.
package kv

import (
	"context"
	"errors"
)

// Limits that hold for every engine.
const (
	MaxKey   = 1 << 10
	MaxValue = 512 << 10
	// A transaction always has room for MaxWrites writes whose keys and values come to MaxWriteBytes.
	MaxWrites     = 8000
	MaxWriteBytes = 900 << 10
)

// Errors that every engine uses, to be matched with errors.Is.
var (
	ErrNotFound = errors.New("key not found")
	ErrTooLarge = errors.New("too large to store")
	ErrReadOnly = errors.New("the store cannot be written")
	ErrBusy     = errors.New("the store is in use")
	ErrDamaged  = errors.New("the store is damaged")
)

// DB is an open store. Its methods may be called from many goroutines, but not from inside a transaction.
type DB interface {
	// View calls read once, with a view that no other transaction changes.
	View(ctx context.Context, read func(Reader) error) error
	// Update calls write once, while no other Update runs. If write returns nil, all of its changes are durable when
	// Update returns nil. If write returns an error, none is made.
	Update(ctx context.Context, write func(Writer) error) error
	// Close may be called twice, but not while a transaction runs.
	Close() error
}

// Reader reads within one transaction, on one goroutine.
type Reader interface {
	// Get returns a value that the caller may keep, or ErrNotFound.
	Get(key string) ([]byte, error)
	// Scan visits the keys of a range in order, until visit returns false or an error.
	// Visit may call Get, but may neither write, scan nor keep the value.
	Scan(keys Range, visit func(key string, value []byte) (more bool, err error)) error
}

// Writer reads and writes within one transaction, and sees its own writes.
type Writer interface {
	Reader
	// Set keeps value, which the caller must not change afterwards. Past a limit it returns ErrTooLarge.
	Set(key string, value []byte) error
	// Delete does nothing if the key is not there.
	Delete(key string) error
}

// Range is the keys that begin with Prefix.
type Range struct {
	Prefix  string
	Reverse bool // from the highest key down
	// From, unless it is empty, is where the scan starts: at that key, or else at the next in the scan's order.
	From string
}
