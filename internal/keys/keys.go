// Package keys is the layout of the database, in one place so that no two prefixes overlap.
// A change to it is a new format; docs/architecture.md describes the values.
package keys

import (
	"crypto/sha256"
	"encoding/binary"
	"time"
)

// Single keys.
const (
	Format      = "format"
	MemoryTally = "tally/memories"
	EventTally  = "tally/events"
	LastIntake  = "tally/intake"
	TeamState   = "tally/team"
)

// Prefixes, and what follows each.
const (
	Memory        = "m/"  // number
	MemoryByID    = "mi/" // id
	CurrentByTime = "ma/" // time, number
	CurrentByText = "mt/" // hash, number
	CurrentByKey  = "mk/" // hash, number
	CurrentCures  = "mc/" // time, number
	Listed        = "ml/" // list, number
	Use           = "mu/" // id

	Learned  = "r/" // a rule's id
	Standing = "s/" // a rule's id

	Operation = "l/"  // number
	Undone    = "lu/" // the operation's number, and an id if only the changes to that were undone
	Change    = "lc/" // the operation's number, number
	Revision  = "lm/" // the hash of a memory's id, then as in Change

	Event          = "e/"  // number
	EventByID      = "ei/" // hash
	Verdict        = "v/"  // number
	Briefing       = "eb/" // number
	Work           = "ew/" // number
	Compaction     = "c/"  // time, hash
	CompactionByID = "ci/" // hash

	Taken = "o/" // the hash that stands for a row of another tool's store

	TeamVersion = "tv/" // "m/" and a memory's id, or "r/" and a rule's
	Unsent      = "tu/" // the same

	Usage   = "u/"  // number
	Awaited = "ua/" // hash
)

// The search index, which is derived from the memories.
const (
	Index       = "x/"
	IndexTotals = Index + "i"  // sorts first, so that it is deleted first
	Postings    = Index + "p/" // term, a zero byte, the block's number
	IndexTable  = Index + "t/" // the page's number

	Outdated    = "xo/" // number, and a hash if the text changed
	AnyOutdated = "xo"
)

// HashSize is the length of a Hash.
const HashSize = 12

const numberSize = 8

// Number encodes n so that keys sort as numbers do.
func Number(n uint64) string { return string(binary.BigEndian.AppendUint64(nil, n)) }

// LastNumber decodes the Number that ends key, or returns 0.
func LastNumber(key string) uint64 {
	if len(key) < numberSize {
		return 0
	}
	return binary.BigEndian.Uint64([]byte(key[len(key)-numberSize:]))
}

// Time encodes t so that keys sort as times do, before 1970 too.
func Time(t time.Time) string {
	return Number(uint64(t.Unix())^1<<63) + string(binary.BigEndian.AppendUint32(nil, uint32(t.Nanosecond())))
}

// Hash stands in a key for text of any length.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return string(sum[:HashSize])
}
