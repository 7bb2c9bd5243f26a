package store

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"worldmodel/internal/claim"
	"worldmodel/internal/index"
	"worldmodel/internal/memory"
	"worldmodel/internal/redact"
	"worldmodel/internal/terminal"
	"worldmodel/kv"
)

// What a write comes to.
const (
	Created    = "created"
	Merged     = "merged"
	Superseded = "superseded"
	Backdated  = "backdated" // it went into the history of a later value
)

// Remembered is what became of a text that was to be remembered.
type Remembered struct {
	ID          string   `json:"id"`
	Action      string   `json:"action"`
	Known       bool     `json:"known,omitempty"`         // a memory said so already
	Redacted    bool     `json:"redacted,omitempty"`      // a secret was left out
	Superseded  []string `json:"superseded,omitempty"`    // the memories whose place it took
	Held        string   `json:"held_because,omitempty"`  // it waits for the user's review
	Guarded     *int     `json:"guarded_lines,omitempty"` // of a bug fix
	Contradicts []Rival  `json:"contradicts,omitempty"`   // and are still current
}

// Rival is a current memory that cannot hold together with another.
type Rival struct {
	ID     string `json:"id"`
	Text   string `json:"text"` // its start
	Reason string `json:"reason"`
}

// String tells the user, in one line and one more for each rival.
func (r Remembered) String() string {
	line := "Remembered as " + r.ID
	if r.Known {
		line = "Already remembered as " + r.ID
	}
	if r.Action == Backdated {
		line += ", in the history of a later value, which stays current"
	}
	if len(r.Superseded) > 0 {
		line += ", in place of " + strings.Join(r.Superseded, ", ")
	}
	if r.Held != "" {
		line = "Held as " + r.ID + ", because " + r.Held + ". It is neither briefed nor recalled unless the user accepts it in `world-model review`"
	}
	if r.Redacted {
		line += ". What looked like a secret was replaced with " + redact.Mark
	}
	line += "."
	if r.Guarded != nil && *r.Guarded > 0 && r.Held == "" {
		line += " Lines guarded: " + strconv.Itoa(*r.Guarded) + "."
	} else if r.Guarded != nil && !r.Known && r.Held == "" {
		line += " No line is guarded. Say it again with --evidence FILE:LINE, for a line that does more than import, declare, log or return."
	}
	for _, rival := range r.Contradicts {
		line += "\nIt contradicts " + rival.ID + " (" + rival.Reason + "): " + rival.Text
	}
	if len(r.Contradicts) > 0 {
		line += "\n`world-model resolve ID` keeps one and ends its rivals, as in `world-model resolve " + r.ID + "`."
	}
	return line
}

// Remember stores a memory, for which only Text and AssertedBy are needed. It merges it into one that says the same, and
// ends those that it replaces; docs/reference/records.md says when.
func (w *Writer) Remember(m memory.Memory) (Remembered, error) {
	m.ID, m.Text, m.Key = "", strings.TrimSpace(m.Text), strings.TrimSpace(m.Key)
	return w.remember(w.begin("remember", m.AssertedBy), m)
}

// remember takes a memory with an id for one that is in the store, and has just been accepted.
func (w *Writer) remember(operation *Operation, m memory.Memory) (Remembered, error) {
	m, redacted, err := fit(m)
	if err != nil {
		return Remembered{}, err
	}
	d := decision{now: operation.At, isStored: m.ID != "", Remembered: Remembered{Action: Created, Redacted: redacted}}
	// A write does not wait for the index of a large import, and Verify reports a fault in it.
	ctx, cancel := context.WithTimeout(context.Background(), indexWait)
	defer cancel()
	_ = w.updateIndex(ctx)
	if err := w.view(func(tx kv.Reader) error { return d.decide(tx, m.WithDefaults(operation.At)) }); err != nil {
		return Remembered{}, err
	}
	if err := w.applyAll(operation, d.changed); err != nil || !d.Known {
		return d.Remembered, err
	}
	return d.Remembered, w.update(func(tx kv.Writer) error { return noteUse(tx, d.ID, memory.Use{Count: 1, Last: operation.At}) })
}

const (
	indexWait      = 200 * time.Millisecond
	maxResembling  = 48
	maxNamedRivals = 5
	maxHistory     = 1000
)

// decision is what a write changes, worked out before any of it is stored.
type decision struct {
	Remembered
	now      time.Time
	isStored bool
	changed  []memory.Memory
	claims   claim.Reader
}

func (d *decision) decide(tx kv.Reader, m memory.Memory) (err error) {
	if !d.isStored {
		if m.ID, err = memory.NewID(tx, m.Text); err != nil {
			return err
		}
	}
	if d.ID = m.ID; !m.IsCurrent() {
		d.changed = []memory.Memory{m}
		return nil
	}
	said := d.claims.Read(m)
	near, err := d.neighbours(tx, said)
	if err != nil {
		return err
	}
	kept, near := d.merge(said, near)
	if d.Held = kept.HeldBecause; m.IsHeld() {
		d.changed = append(d.changed, kept)
		return nil
	}
	said.ID, said.Links = kept.ID, kept.Links
	replaced := d.weigh(said, near)
	later := slices.IndexFunc(replaced, func(old memory.Memory) bool { return m.At.Before(d.now) && m.At.Before(old.At) })
	switch {
	case later >= 0 && !d.Known:
		return d.backdate(tx, said, replaced[later])
	case later >= 0:
		return nil
	}
	for _, old := range replaced {
		kept = kept.Succeeding(old)
		d.changed = append(d.changed, old.GivingWay(kept.ID, m.At, d.now))
		d.Action, d.Superseded = Superseded, append(d.Superseded, old.ID)
	}
	d.changed = slices.Insert(d.changed, 0, kept) // first, so that a write that is cut short loses no value
	return nil
}

// neighbours returns the current memories that a claim may repeat, replace or contradict.
func (d *decision) neighbours(tx kv.Reader, said claim.Claim) (near []claim.Claim, err error) {
	var rows []memory.Row
	if said.About() != "" {
		rows, err = memory.WithKey(tx, said.About())
	}
	repeated, found, repeatErr := memory.Repeated(tx, said.Memory)
	if found {
		rows = slices.Insert(rows, 0, repeated)
	}
	resembling, indexErr := resembling(tx, said)
	rows, err = append(rows, resembling...), errors.Join(err, repeatErr, indexErr)
	for _, link := range said.Links {
		if row, err := memory.Get(tx, link.To); err == nil && link.Type == memory.Contradicts {
			rows = append(rows, row)
		}
	}
	seen := map[string]bool{said.ID: true}
	for _, row := range rows {
		if !seen[row.ID] && (row.IsLive() || found && row.ID == repeated.ID) {
			seen[row.ID], near = true, append(near, d.claims.Read(row.Memory))
		}
	}
	return near, err
}

func resembling(tx kv.Reader, said claim.Claim) (rows []memory.Row, err error) {
	view, err := index.Open(tx)
	if err != nil {
		return nil, err
	}
	numbers, err := view.Resembling(said.SearchTerms(), maxResembling)
	for _, number := range numbers {
		if row, err := memory.Numbered(tx, number); err == nil { // an index that is behind may list one that is gone
			rows = append(rows, row)
		}
	}
	return rows, err
}

// merge returns the memory that holds the claim from now on, and the neighbours but for that one.
func (d *decision) merge(said claim.Claim, near []claim.Claim) (kept memory.Memory, others []claim.Claim) {
	for i, twin := range near {
		if said.Against(twin).Relation != claim.Same || said.IsHeld() && !said.Repeats(twin.Memory) || addsToUsersWords(said.Memory, twin.Memory) {
			continue
		}
		merged, ok := twin.Absorbing(said.Memory)
		if len(said.Anchors) > 0 { // it was said of the code as it is now
			merged.Anchors = said.Anchors
		}
		merged.HeldBecause = "" // only what is confirmed repeats a held memory
		switch {
		case !ok:
			continue
		case said.IsHeld(): // nothing that waits for review gets in this way
			merged = twin.Memory
		case !merged.Equal(twin.Memory):
			merged.ConfirmedAt = d.now
			merged = merged.MakingWay()
		}
		if d.isStored {
			gone := said.GivingWay(twin.ID, twin.At, d.now)
			gone.EndedAs = memory.Merged
			d.changed = append(d.changed, gone)
		}
		d.ID, d.Action, d.Known = twin.ID, Merged, true
		return merged, slices.Delete(near, i, i+1)
	}
	return said.Memory, near
}

// weigh returns the memories that a claim replaces, and names the others that it contradicts.
func (d *decision) weigh(said claim.Claim, near []claim.Claim) (replaced []memory.Memory) {
	var rivals []Rival
	var updated []memory.Memory
	for _, old := range near {
		if said.About() != "" && strings.EqualFold(said.About(), old.About()) && !isKeptFrom(said.Memory, old.Memory) {
			replaced = append(replaced, old.Memory)
		} else if found := said.Against(old); found.Conflicts() {
			const shown = 200
			rivals = append(rivals, Rival{terminal.Line(old.ID), old.Line(shown), found.Reason})
			if found.Relation == claim.Updates {
				updated = append(updated, old.Memory)
			}
		}
	}
	if len(updated) == 1 && mayEnd(said.Memory, updated[0]) {
		replaced = append(replaced, updated[0])
		rivals = slices.DeleteFunc(rivals, func(r Rival) bool { return r.ID == updated[0].ID })
	}
	d.Contradicts = rivals[:min(len(rivals), maxNamedRivals)]
	return replaced
}

// mayEnd reports whether the words of m are grounds enough to end old. Tags that differ may be two settings.
func mayEnd(m, old memory.Memory) bool {
	isElsewhere := len(m.Tags) > 0 && len(old.Tags) > 0 && !slices.ContainsFunc(m.Tags, old.HasTag)
	return !isElsewhere && (!old.IsTheUsers() || m.Confirmer != "")
}

// isKeptFrom reports whether old is the user's word, and m only what an agent says through a tool.
func isKeptFrom(m, old memory.Memory) bool {
	return m.AssertedBy == memory.ByMCP && m.Confirmer == "" && old.IsTheUsers()
}

// addsToUsersWords reports whether merging would put an agent's reasons or triggers under the user's name.
func addsToUsersWords(m, twin memory.Memory) bool {
	return isKeptFrom(m, twin) && (m.Rationale != "" && twin.Rationale == "" || m.Topic != "" && twin.Topic == "" || !m.Due.IsZero() && twin.Due.IsZero() ||
		slices.ContainsFunc(m.Alternatives, func(text string) bool { return !slices.Contains(twin.Alternatives, text) }))
}

// backdate puts a claim into the history of a later value, between the values before and after it.
func (d *decision) backdate(tx kv.Reader, said claim.Claim, next memory.Memory) error {
	d.Action, d.Contradicts = Backdated, nil
	for range maxHistory {
		previous, err := predecessor(tx, next)
		if err != nil {
			return err
		}
		if previous.At.After(said.At) {
			next = previous
			continue
		}
		if previous.TrueAt(said.At) && previous.ID != "" {
			if d.Known = !d.isStored && said.Against(d.claims.Read(previous)).Relation == claim.Same; d.Known {
				d.ID = previous.ID
				return nil
			}
			d.changed = append(d.changed, previous.GivingWay(said.ID, said.At, previous.EndedAt))
		}
		break
	}
	d.changed = slices.Insert(d.changed, 0, said.GivingWay(next.ID, next.At, d.now))
	return nil
}

// predecessor returns the latest value that m replaced, or the zero Memory.
func predecessor(tx kv.Reader, m memory.Memory) (latest memory.Memory, err error) {
	err = memory.Listed(tx, memory.LeadingTo(m.ID), func(row memory.Row) bool {
		if row.SupersededBy == m.ID && row.EndedAs == "" && !row.At.Before(latest.At) {
			latest = row.Memory
		}
		return true
	})
	return latest, err
}
