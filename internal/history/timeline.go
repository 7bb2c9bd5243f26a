package history

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/index"
	"worldmodel/internal/memory"
	"worldmodel/internal/moment"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
	"worldmodel/internal/terms"
)

// Timeline is the last things that became and stopped being true, oldest first.
type Timeline struct {
	Events []Event `json:"events"`
	More   bool    `json:"more"` // there are earlier ones
}

// Event is the start or the end of the time in which a memory was true.
type Event struct {
	At    time.Time `json:"at"`
	Event string    `json:"event"` // "began" or "ended"
	Mention
	SupersededBy string `json:"superseded_by,omitempty"`

	candidate
}

// candidate is an event as the index knows it.
type candidate struct {
	number uint64
	minute index.Minute
	ends   bool
}

// ReadTimeline takes the memories that pass a filter and, with a query, have the most of its terms that any of them has.
// The filter's times are those of the events. Held memories were never true, and are left out.
func ReadTimeline(r *store.Reader, query string, filter memory.Filter, limit int) (Timeline, error) {
	// The index orders by minutes. So many more are read to order the events of the earliest minute.
	const tieBreakers = 1000
	period, events := memory.Filter{Since: filter.Since, Before: filter.Before}, []Event{}
	filter.Since, filter.Before = time.Time{}, time.Time{}
	err := r.Search(func(view *index.View) error {
		found, err := candidates(view, query, filter, period)
		for _, c := range found {
			if len(events) > limit && (c.minute < events[limit].minute || len(events)-limit > tieBreakers) {
				break
			}
			row, err := memory.Numbered(view, c.number)
			if err != nil {
				return err
			}
			if event := eventOf(row.Memory, c); filter.Takes(row.Memory) && period.Takes(memory.Memory{At: event.At}) {
				events = append(events, event)
			}
		}
		return err
	})
	slices.Reverse(events)
	slices.SortStableFunc(events, func(a, b Event) int { return a.At.Compare(b.At) })
	return Timeline{events[max(0, len(events)-limit):], len(events) > limit}, err
}

func eventOf(m memory.Memory, c candidate) Event {
	if c.ends {
		return Event{m.Until, "ended", mention(m), m.SupersededBy, c}
	}
	return Event{m.At, "began", mention(m), "", c}
}

// candidates come latest first. At one time, a memory ends after it began and before a later arrival begins.
func candidates(view *index.View, query string, filter, period memory.Filter) (found []candidate, err error) {
	matches, err := termsMatched(view, query)
	passes, inPeriod, most := index.Sieve(filter), index.Sieve(period), 1
	for number := view.Last; number > 0 && err == nil; number-- {
		if matches != nil && matches[number] < most {
			continue
		}
		var entry index.Entry
		if entry, err = view.Entry(number); !entry.Is(index.Present) || !passes(entry) {
			continue
		}
		if matches != nil && matches[number] > most {
			most, found = matches[number], found[:0]
		}
		if entry.Is(index.Ended) && inPeriod(index.Entry{At: entry.Until}) {
			found = append(found, candidate{number, entry.Until, true})
		}
		if inPeriod(entry) {
			found = append(found, candidate{number, entry.At, false})
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.minute, a.minute) })
	return found, err
}

// termsMatched says for each memory's number how many of a query's terms it has. It is nil without a query.
func termsMatched(view *index.View, query string) ([]int, error) {
	const mostTerms = 64
	if strings.TrimSpace(query) == "" {
		return nil, nil
	}
	wanted, matches := slices.Compact(slices.Sorted(slices.Values(terms.Of(query)))), make([]int, view.Last+1)
	for _, term := range wanted[:min(len(wanted), mostTerms)] {
		postings, err := view.Postings(term)
		if err != nil {
			return nil, err
		}
		for posting := range postings.All {
			matches[posting.Number]++
		}
	}
	if row, err := memory.Get(view, strings.TrimSpace(query)); err == nil { // an id is as good as all the terms
		matches[row.Number] = max(1, min(len(wanted), mostTerms))
	}
	return matches, nil
}

// String has a line for each event, with no line end after the last.
func (t Timeline) String() string {
	if len(t.Events) == 0 {
		return "No memory fits."
	}
	var lines []string
	if t.More {
		lines = append(lines, "There are earlier ones; raise --limit, or give --before.")
	}
	for _, e := range t.Events {
		line := fmt.Sprintf("%s  %s  %-8s  %s", moment.Minute(e.At), e.Event, terminal.Line(e.ID), e.Text)
		if e.SupersededBy != "" {
			line += "  [" + e.State + ", see " + terminal.Line(e.SupersededBy) + "]"
		} else if e.ends {
			line += "  [" + e.State + "]"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
