// Package index is the search index of the memories: the postings of each term, and a table of what ranking and filters
// need to know without reading a record. All of it is derived from the records; docs/architecture.md describes the values.
package index

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"worldmodel/internal/keys"
	"worldmodel/internal/terms"
	"worldmodel/kv"
)

// version must rise with any change to what is indexed or how. An index of another version is built again.
const version = 1<<16 | terms.Version

// ErrWrong marks an index that does not agree with the records.
var ErrWrong = errors.New("the search index is wrong")

// Totals say how far the index has got.
type Totals struct {
	Last     uint64 // the memories up to this number are indexed
	Memories uint64 // of those, the ones that can be found, ended ones too
	Words    uint64 // the sum of their lengths
}

// readTotals is not ok if there is no index of this version.
func readTotals(tx kv.Reader) (t Totals, ok bool, err error) {
	value, err := getOrNil(tx, keys.IndexTotals)
	if len(value) != len(t.encode()) || binary.BigEndian.Uint64(value) != version {
		return t, false, err
	}
	return Totals{binary.BigEndian.Uint64(value[8:]), binary.BigEndian.Uint64(value[16:]), binary.BigEndian.Uint64(value[24:])}, true, nil
}

func (t Totals) encode() []byte {
	return []byte(keys.Number(version) + keys.Number(t.Last) + keys.Number(t.Memories) + keys.Number(t.Words))
}

func getOrNil(tx kv.Reader, key string) ([]byte, error) {
	value, err := tx.Get(key)
	if errors.Is(err, kv.ErrNotFound) {
		return nil, nil
	}
	return value, err
}

// View reads the index within one transaction.
type View struct {
	kv.Reader
	Totals
	pages map[uint64][]byte
}

// Open reads an index that is up to date.
func Open(tx kv.Reader) (*View, error) {
	totals, _, err := readTotals(tx)
	return &View{tx, totals, map[uint64][]byte{}}, err
}

// Postings lists the memories that hold a term.
func (v *View) Postings(term string) (List, error) {
	list := List{blocks: make([][]byte, v.Last/blockSize+1)}
	err := v.Scan(kv.Range{Prefix: termPrefix(term)}, func(key string, block []byte) (bool, error) {
		i := keys.LastNumber(key)
		if i >= uint64(len(list.blocks)) || len(block) == 0 || len(block)%postingSize != 0 ||
			i*blockSize+placeAt(block[len(block)-postingSize:]) > v.Last {
			return false, fmt.Errorf("%w about %q; `world-model doctor` builds it again", ErrWrong, term)
		}
		list.blocks[i], list.Len = bytes.Clone(block), list.Len+len(block)/postingSize
		return true, nil
	})
	return list, err
}

// Entry is the zero Entry for a number that no memory has, or a held one.
func (v *View) Entry(number uint64) (Entry, error) {
	page, err := v.page(number)
	return entryIn(page, number), err
}

func (v *View) page(number uint64) (page []byte, err error) {
	page, read := v.pages[number/pageSize]
	if !read {
		page, err = getOrNil(v, pageKey(number))
		v.pages[number/pageSize] = page
	}
	return page, err
}
