package store

import (
	"context"
	"slices"
	"strings"

	"worldmodel/kv"
)

// overlay keeps changes in memory, over a database that may be read-only or absent. It lets a reader run the same
// code as a writer. Goroutines may share it only while none writes.
// It does not take back the changes of an Update that fails.
type overlay struct {
	base    kv.DB
	changes map[string][]byte // nil for a deletion
}

func (o *overlay) View(ctx context.Context, read func(kv.Reader) error) error {
	return o.Update(ctx, func(tx kv.Writer) error { return read(tx) })
}

func (o *overlay) Update(ctx context.Context, write func(kv.Writer) error) error {
	if o.base == nil {
		return write(layered{changes: o.changes})
	}
	return o.base.View(ctx, func(base kv.Reader) error { return write(layered{base, o.changes}) })
}

func (o *overlay) Close() error { return nil }

// applyTo makes the overlay's changes in a transaction.
func (o *overlay) applyTo(tx kv.Writer) (err error) {
	for key, value := range o.changes {
		if value == nil {
			err = tx.Delete(key)
		} else {
			err = tx.Set(key, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type layered struct {
	base    kv.Reader
	changes map[string][]byte
}

func (l layered) Get(key string) ([]byte, error) {
	value, changed := l.changes[key]
	switch {
	case value != nil:
		return value, nil
	case changed || l.base == nil:
		return nil, kv.ErrNotFound
	}
	return l.base.Get(key)
}

func (l layered) Set(key string, value []byte) error {
	l.changes[key] = append([]byte{}, value...)
	return nil
}

func (l layered) Delete(key string) error {
	l.changes[key] = nil
	return nil
}

func (l layered) Scan(keys kv.Range, visit func(string, []byte) (bool, error)) (err error) {
	order := strings.Compare
	if keys.Reverse {
		order = func(a, b string) int { return strings.Compare(b, a) }
	}
	var added []string
	for key, value := range l.changes {
		if value != nil && strings.HasPrefix(key, keys.Prefix) && (keys.From == "" || order(key, keys.From) >= 0) {
			added = append(added, key)
		}
	}
	slices.SortFunc(added, order)
	more := true
	visitAddedWhile := func(due func(string) bool) {
		for ; more && err == nil && len(added) > 0 && due(added[0]); added = added[1:] {
			more, err = visit(added[0], l.changes[added[0]])
		}
	}
	if l.base != nil {
		if err := l.base.Scan(keys, func(key string, value []byte) (bool, error) {
			visitAddedWhile(func(next string) bool { return order(next, key) < 0 })
			if _, changed := l.changes[key]; more && err == nil && !changed {
				more, err = visit(key, value)
			}
			return more, err
		}); err != nil {
			return err
		}
	}
	visitAddedWhile(func(string) bool { return true })
	return err
}
