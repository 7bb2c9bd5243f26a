package badgerkv

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/dgraph-io/badger/v4"

	"worldmodel/kv"
)

// keySpace is the first byte of every key. It sets them apart from Badger's own, and from "a" and "z" of formats 1 and 2.
const keySpace = "k"

type transaction struct {
	txn  *badger.Txn
	size int // about what its values take in a table
}

func (t *transaction) Get(key string) (value []byte, err error) {
	defer recoverDamage(&err)
	item, err := t.txn.Get([]byte(keySpace + key))
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil, kv.ErrNotFound
	} else if err != nil {
		return nil, err
	}
	return item.ValueCopy(nil)
}

func (t *transaction) Scan(keys kv.Range, visit func(string, []byte) (bool, error)) (err error) {
	visiting := false
	defer func() {
		if visiting { // the panic, if any, is the caller's own
			return
		}
		if cause := recover(); cause != nil {
			err = damaged("%s", firstLine(fmt.Sprint(cause)))
		}
	}()
	first := []byte(keySpace + keys.Prefix)
	cursor := t.txn.NewIterator(badger.IteratorOptions{Prefix: first, Reverse: keys.Reverse})
	defer cursor.Close()
	if keys.Reverse {
		first = append(bytes.Clone(first), bytes.Repeat([]byte{0xff}, kv.MaxKey)...)
	}
	if from := []byte(keySpace + keys.From); keys.From != "" && (bytes.Compare(from, first) < 0) == keys.Reverse {
		first = from
	}
	more := true
	for cursor.Seek(first); more && err == nil && cursor.Valid(); cursor.Next() {
		item := cursor.Item()
		err = item.Value(func(value []byte) (err error) {
			key := string(item.Key()[len(keySpace):])
			visiting = true
			more, err = visit(key, value)
			visiting = false
			return err
		})
	}
	return err
}

func (t *transaction) Set(key string, value []byte) error {
	if len(key) > kv.MaxKey || len(value) > kv.MaxValue {
		return kv.ErrTooLarge
	}
	const entryOverhead = 16
	t.size += len(key) + len(value) + entryOverhead
	return asSizeError(t.txn.Set([]byte(keySpace+key), value))
}

func (t *transaction) Delete(key string) error {
	if len(key) > kv.MaxKey {
		return nil
	}
	return asSizeError(t.txn.Delete([]byte(keySpace + key)))
}

func asSizeError(err error) error {
	if errors.Is(err, badger.ErrTxnTooBig) {
		return kv.ErrTooLarge
	}
	return err
}
