package store

import (
	"encoding/json"
	"errors"
	"fmt"

	"worldmodel/internal/keys"
	"worldmodel/kv"
)

// migrations[n] takes a store from format n to the next; format 0 is an empty database. A step may use many
// transactions, and must bear being run again after a crash. A reader runs it on its overlay.
var migrations = []func(*Reader) error{
	(*Reader).adopt,
	(*Reader).addLists,
	func(*Reader) error { return nil }, // it has keys for a team, which an older release would let fall behind
}

// upgrade brings the store to the newest format, and refuses one that is newer still.
func (r *Reader) upgrade() error {
	var format uint
	if err := r.view(func(tx kv.Reader) error { return getJSON(tx, keys.Format, &format) }); err != nil {
		return err
	}
	if format > uint(len(migrations)) {
		return fmt.Errorf("%w: %s has format %d, and this version reads up to %d; upgrade world-model",
			ErrNewerFormat, r.dir, format, len(migrations))
	}
	for _, migrate := range migrations[format:] {
		if err := migrate(r); err != nil {
			return err
		}
		format++
		if err := r.update(func(tx kv.Writer) error { return setJSON(tx, keys.Format, format) }); err != nil {
			return err
		}
	}
	return nil
}

// adopt makes sure that a database without a format is new, and neither another program's nor one that was emptied.
func (r *Reader) adopt() error {
	err := r.view(func(tx kv.Reader) error {
		return tx.Scan(kv.Range{}, func(string, []byte) (bool, error) {
			return false, fmt.Errorf("%w: it holds data but names no format", kv.ErrDamaged)
		})
	})
	if err != nil {
		return err
	}
	return checkNotLost(r.dir, func() bool { return false })
}

// getJSON leaves value as it is if the key is not there.
func getJSON(tx kv.Reader, key string, value any) error {
	data, err := tx.Get(key)
	if errors.Is(err, kv.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return decodeJSON(key, data, value)
}

func decodeJSON(key string, data []byte, value any) error {
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%w: the value of %q cannot be read: %w", kv.ErrDamaged, key, err)
	}
	return nil
}

func setJSON(tx kv.Writer, key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return tx.Set(key, data)
}

// newest returns up to limit values under a prefix, highest key first, leaving out those that keep refuses.
func newest[T any](r *Reader, prefix string, limit int, keep func(T) bool) ([]T, error) {
	values := []T{}
	err := r.view(func(tx kv.Reader) error {
		return tx.Scan(kv.Range{Prefix: prefix, Reverse: true}, func(key string, data []byte) (bool, error) {
			var value T
			if err := decodeJSON(key, data, &value); err != nil || len(values) >= limit {
				return false, err
			}
			if keep == nil || keep(value) {
				values = append(values, value)
			}
			return true, nil
		})
	})
	return values, err
}
