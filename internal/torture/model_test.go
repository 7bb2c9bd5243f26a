package torture

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// model is the store as the manual describes it. It keeps a whole copy for each operation, and shares no code with the store.
type model struct {
	contents
	ledger  []entry
	arrival map[string]int
	endings int
}

type entry struct {
	before, after contents
	touched       map[subject]bool
	isSpent       bool // it has been undone, or is an undo
	isRollback    bool
}

type subject struct{ kind, id string }

func newModel() *model {
	return &model{contents: contents{Rules: map[string]lesson{}, Standings: map[string]string{}}, arrival: map[string]int{}}
}

func (c contents) subjects() map[subject]any {
	all := map[subject]any{}
	for _, n := range c.Notes {
		all[subject{"memory", n.ID}] = n
	}
	for id, rule := range c.Rules {
		all[subject{"rule", id}] = rule
	}
	for id, word := range c.Standings {
		all[subject{"standing", id}] = word
	}
	return all
}

// operate enters a change into the ledger, unless it changes nothing.
func (m *model) operate(e entry, change func()) {
	e.before, e.touched = m.clone(), map[subject]bool{}
	change()
	slices.SortFunc(m.Notes, func(a, b note) int { return cmp.Compare(m.arrival[a.ID], m.arrival[b.ID]) })
	before, after := e.before.subjects(), m.subjects()
	for _, s := range slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)) {
		if before[s] != after[s] {
			e.touched[s] = true
		}
	}
	if e.after = m.clone(); len(e.touched) > 0 {
		m.ledger = append(m.ledger, e)
	}
}

func (m *model) add(n note) {
	m.arrival[n.ID] = len(m.arrival)
	m.Notes = append(m.Notes, n)
}

func (m *model) find(id string) *note {
	return &m.Notes[slices.IndexFunc(m.Notes, func(n note) bool { return n.ID == id })]
}

// end tells two endings of one memory apart, as their times do.
func (m *model) end(id, successor string) {
	m.endings++
	m.find(id).EndedAt, m.find(id).SupersededBy = strconv.Itoa(m.endings), successor
}

func (m *model) remember(n note) {
	m.operate(entry{}, func() {
		for _, id := range m.ids(func(old note) bool { return n.Key != "" && old.Key == n.Key }) {
			n.Pinned = n.Pinned || m.find(id).Pinned
			m.end(id, n.ID)
		}
		m.add(n)
	})
}

func (m *model) setStanding(id, word string) {
	if m.Standings[id] = word; word == "" {
		delete(m.Standings, id)
	}
}

// undo reports whether there was anything to undo.
func (m *model) undo() bool {
	for i, last := range slices.Backward(m.ledger) {
		if last.isSpent || len(last.touched) == 0 {
			continue
		}
		m.ledger[i].isSpent = true
		count := len(m.ledger)
		m.operate(entry{isSpent: true}, func() {
			for s := range last.touched {
				m.revert(s, last)
			}
		})
		if len(m.ledger) == count && slices.ContainsFunc(slices.Collect(maps.Keys(last.touched)), last.makesRule) {
			m.ledger = append(m.ledger, entry{before: m.clone(), after: m.clone()})
		}
		return true
	}
	return false
}

func (e entry) makesRule(s subject) bool {
	_, existed := e.before.Rules[s.id]
	return s.kind == "rule" && !existed && !e.isRollback
}

func (m *model) revert(s subject, e entry) {
	switch before := e.before.subjects()[s]; {
	case s.kind == "standing":
		m.setStanding(s.id, e.before.Standings[s.id])
	case e.makesRule(s):
		m.Rules[s.id] = lesson{"ended", e.after.Rules[s.id].Times}
	case s.kind == "rule" && before == nil:
		delete(m.Rules, s.id)
	case s.kind == "rule":
		m.Rules[s.id] = e.before.Rules[s.id]
	default:
		if m.Notes = slices.DeleteFunc(m.Notes, func(n note) bool { return n.ID == s.id }); before != nil {
			m.Notes = append(m.Notes, before.(note))
		}
	}
}

func (m *model) rollback(to int) {
	if to < len(m.ledger) {
		m.operate(entry{isRollback: true}, func() { m.contents = m.ledger[to].before.clone() })
	}
}

// purge makes it as if a memory or a rule had never been.
func (m *model) purge(id string) {
	erase := func(c *contents) {
		c.Notes = slices.DeleteFunc(c.Notes, func(n note) bool { return n.ID == id })
		for i := range c.Notes {
			if c.Notes[i].SupersededBy == id {
				c.Notes[i].SupersededBy = ""
			}
		}
		delete(c.Rules, id)
		delete(c.Standings, id)
	}
	erase(&m.contents)
	for i := range m.ledger {
		erase(&m.ledger[i].before)
		erase(&m.ledger[i].after)
		maps.DeleteFunc(m.ledger[i].touched, func(s subject, _ bool) bool { return s.id == id })
	}
	m.ledger = append(m.ledger, entry{before: m.clone(), after: m.clone()})
}

// copy is the model as a backup would hold it.
func (m *model) copy() *model {
	copied := &model{contents: m.clone(), arrival: maps.Clone(m.arrival), endings: m.endings}
	for _, e := range m.ledger {
		e.before, e.after, e.touched = e.before.clone(), e.after.clone(), maps.Clone(e.touched)
		copied.ledger = append(copied.ledger, e)
	}
	return copied
}

// asExported drops what tells endings apart.
func (m *model) asExported() contents {
	c := m.clone()
	for i, n := range c.Notes {
		if !n.isLive() {
			c.Notes[i].EndedAt = "ended"
		}
	}
	return c
}
