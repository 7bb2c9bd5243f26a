package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"

	"worldmodel/internal/keys"
	"worldmodel/internal/memory"
	"worldmodel/kv"
)

// ID is that of the memory or rule that changed.
func (c Change) ID() string {
	switch {
	case c.Learned != nil:
		return c.Learned.After.Rule.ID
	case c.Rule != nil:
		return c.Rule.ID
	}
	return cmp.Or(c.After, c.Before, &memory.Memory{}).ID
}

// subject tells apart a memory, a learned rule and a standing that have one id.
func (c Change) subject() (hash [keys.HashSize]byte) {
	prefix := keys.Memory
	if c.Learned != nil {
		prefix = keys.Learned
	} else if c.Rule != nil {
		prefix = keys.Standing
	}
	copy(hash[:], keys.Hash(prefix+c.ID()))
	return hash
}

// successor is the memory to which this one gave way by the change, or from which it took its place back.
func (c Change) successor() string {
	if c.Before == nil || c.After == nil || c.Before.SupersededBy == c.After.SupersededBy {
		return ""
	}
	return cmp.Or(c.After.SupersededBy, c.Before.SupersededBy)
}

func decodeChange(key string, data []byte) (c Change, err error) {
	err = decodeJSON(key, data, &c)
	for _, m := range [...]*memory.Memory{c.Before, c.After} {
		if m != nil {
			*m = m.Adopted()
		}
	}
	return c, err
}

// setChange keeps the very bytes of a memory's foreign fields, which setJSON would respell.
func setChange(tx kv.Writer, key string, c Change) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(c); err != nil {
		return err
	}
	return tx.Set(key, bytes.TrimSpace(data.Bytes()))
}

// changeSpan returns the numbers of an operation's first and last change, or 1 and 0. A purge leaves gaps between them.
func changeSpan(tx kv.Reader, operation uint64) (first, last uint64, err error) {
	end := func(reverse bool, number *uint64) error {
		return tx.Scan(kv.Range{Prefix: keys.Change + keys.Number(operation), Reverse: reverse}, func(key string, _ []byte) (bool, error) {
			*number = keys.LastNumber(key)
			return false, nil
		})
	}
	first = 1
	err = errors.Join(end(false, &first), end(true, &last))
	return first, last, err
}

// firstChanges reads, oldest first, the first change to each memory and rule in a run of operations. Its Before is how
// that stood before the run. It can go on in a later transaction, and keeps only a hash of each id.
type firstChanges struct {
	operation, through uint64
	next, last         uint64 // changes of the operation
	takes              func(Change) bool
	skipsTeam          bool
	seen               map[[keys.HashSize]byte]struct{}
}

func firstChangesIn(from, through uint64, takes func(Change) bool) *firstChanges {
	return &firstChanges{operation: from - 1, through: through, next: 1, takes: takes, seen: map[[keys.HashSize]byte]struct{}{}}
}

func (f *firstChanges) isDone() bool { return f.next > f.last && f.operation >= f.through }

func (f *firstChanges) span(tx kv.Reader) (first, last uint64, err error) {
	if f.skipsTeam {
		if isTeams, err := isByTeam(tx, f.operation); err != nil || isTeams {
			return 1, 0, err
		}
	}
	return changeSpan(tx, f.operation)
}

// each stops early when visit returns false.
func (f *firstChanges) each(tx kv.Reader, visit func(Change) (more bool, err error)) (err error) {
	for more := true; more && err == nil && !f.isDone(); {
		if f.next > f.last {
			f.operation++
			f.next, f.last, err = f.span(tx)
			continue
		}
		key := keys.Change + keys.Number(f.operation) + keys.Number(f.next)
		f.next++
		data, getErr := tx.Get(key)
		if errors.Is(getErr, kv.ErrNotFound) {
			continue
		} else if getErr != nil {
			return getErr
		}
		c, decodeErr := decodeChange(key, data)
		if decodeErr != nil {
			return decodeErr
		}
		if _, seen := f.seen[c.subject()]; !seen && f.takes(c) {
			f.seen[c.subject()] = struct{}{}
			more, err = visit(c)
		}
	}
	return err
}
