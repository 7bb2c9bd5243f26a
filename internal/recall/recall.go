// Package recall finds the memories that bear on a text, best first. docs/reference/records.md explains the ranking.
package recall

import (
	"cmp"
	"time"

	"worldmodel/internal/index"
	"worldmodel/internal/memory"
)

// UsualLimit is how many memories a query without a limit gets.
const UsualLimit = 10

// Source is an open store: a *store.Reader, or a *store.Writer.
type Source interface {
	Search(use func(*index.View) error) error
}

// Query is what to look for. Only Text is needed.
type Query struct {
	Text   string
	Filter memory.Filter
	// AsOf asks for what was true at a time, and KnownAt for what the store held then. With both, it is what the store
	// then held to be true at AsOf. With neither, it is the current memories.
	AsOf, KnownAt time.Time
	Now           time.Time
	Limit         int
	Budget        int  // in tokens; 0 is none. The best memory is returned even if it is larger
	Faded         bool // also those that have faded
	Unasked       bool // for a brief, which leaves out the unbriefed
	// Alone gives a memory no credit for the others: neither for those written with it, nor for an older one that it updates.
	Alone bool
	// Similar is the ids of a second ranking, best first, to be fused with this one. Filters apply to them too.
	Similar []string
}

func (q Query) withDefaults() Query {
	if q.Now.IsZero() {
		q.Now = time.Now()
	}
	q.Text, q.Limit = q.Text[:min(len(q.Text), maxQuery)], cmp.Or(max(q.Limit, 0), UsualLimit)
	return q
}

// moment is the time from which ages are counted.
func (q Query) moment() time.Time { return cmp.Or(q.AsOf, q.KnownAt, q.Now) }

// Result is what a query found.
type Result struct {
	Hits     []Hit
	More     bool   // the limit or the budget left some out
	Terms    []Term // of the query, also those that no memory holds
	Memories int    // how many were searched, ended ones too
}

// Term is a word of the query.
type Term struct {
	Term    string  `json:"term"`
	Word    string  `json:"word"`            // as the query spells it
	Whole   bool    `json:"whole,omitempty"` // an identifier or path, whose parts are terms too
	Holders int     `json:"holders"`         // the memories that hold it
	IDF     float64 `json:"idf"`
}

// Hit is a memory that was found, and why. Its score is the sum of its matches times the product of its factors.
type Hit struct {
	memory.Row
	Score    float64 // comparable only within one Result
	Matches  []Match // of the terms that it holds itself
	Borrowed []Match // of the terms that memories written with it hold
	Factors  []Factor
	Fused    Fused // if the query has Similar; the score then comes from this alone
	Strength float64
	Faded    bool
	// Fit is the share, from 0 to 1, of the idf of all the query's terms that its Matches have.
	Fit float64
}

// Match is what one term adds to a score.
type Match struct {
	Term
	Score   float64 `json:"score"`
	Heading bool    `json:"heading,omitempty"` // it is in the key, tags, subject, topic or leading label
}

// Factor is something besides the words that raises or lowers a score.
type Factor struct {
	Reason string  `json:"reason"`
	Times  float64 `json:"times"`
}

func (h *Hit) weigh(reason string, times float64) {
	const noticeable = 0.005
	if times < 1-noticeable || times > 1+noticeable {
		h.Score, h.Factors = h.Score*times, append(h.Factors, Factor{reason, times})
	}
}

// Search never returns a held memory. A query without a term finds nothing, unless it has Similar.
func Search(source Source, q Query) (result Result, err error) {
	q = q.withDefaults()
	err = source.Search(func(view *index.View) error {
		s, err := newSearch(view, q)
		if err != nil {
			return err
		}
		result = Result{Terms: s.terms, Memories: int(view.Memories)}
		if result.Hits, err = s.rank(); err == nil && len(q.Similar) > 0 {
			result.Hits, err = s.fuse(result.Hits)
		}
		return err
	})
	result.Cut(q.Limit, q.Budget)
	return result, err
}

// Cut keeps the best hits that a limit and a budget allow.
func (r *Result) Cut(limit, budget int) {
	spent := 0
	for i, hit := range r.Hits {
		if spent += Tokens(hit.Memory); i == limit || i > 0 && budget > 0 && spent > budget {
			r.Hits, r.More = r.Hits[:i], true
			return
		}
	}
}

// Tokens estimates what it costs to tell a model a memory with its id, at four bytes a token.
func Tokens(m memory.Memory) int {
	return (len(m.ID)+len(m.Key)+len(m.File)+len(m.Text))/4 + 2
}
