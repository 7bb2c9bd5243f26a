package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"worldmodel/internal/erase"
	"worldmodel/internal/keys"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/redact"
	"worldmodel/internal/terminal"
	"worldmodel/internal/vectors"
	"worldmodel/kv"
)

// PurgeAction names the entry that a purge leaves in the ledger, which has no changes.
const PurgeAction = "purge"

// Purging is what to erase: memories and learned rules by their ids, and all that holds a text.
type Purging struct {
	IDs   []string
	Text  string
	Spare project.Store // whose working files are searched too
}

// Purged is what a purge erased, or would.
type Purged struct {
	Memories []Erased `json:"memories"`
	Rules    []Erased `json:"learned_rules"`
	Changes  int      `json:"ledger_changes"` // that were dropped, or lost a version
	Records  int      `json:"records"`        // events, verdicts, audit rows and the evidence of rules that stay
	Files    []string `json:"files"`
	Kept     []string `json:"kept"`           // other memories and rules that have the whole text of one named by its id
	Team     int      `json:"team,omitempty"` // memories and rules that are erased for the team too
	Copies
}

// Erased is a memory or a rule. Only a plan has its text, and without what was sought.
type Erased struct {
	ID   string `json:"id"`
	Text string `json:"text,omitempty"`
}

// purge is made on an overlay, so nothing changes until that takes the place of the database.
type purge struct {
	Purged
	tx     kv.Writer // unlike others, it can be written during a scan
	layer  *overlay
	sought *erase.Sought
	tally  memoryTally
	gone   map[string]bool // ids of memories
	ended  map[string]bool // ids of rules
	texts  []string        // of the memories named by id
}

// PlanPurge says what Purge would erase.
func (r *Reader) PlanPurge(request Purging) (Purged, error) {
	p, err := r.purged(request)
	if err != nil {
		return Purged{}, err
	}
	files, err := p.sought.Files(r.dir, request.Spare)
	p.Files, p.Copies = append(p.Files, files...), p.copies(r.dir)
	return p.Purged, err
}

// Purge erases from every record, index and file, and then from the disk. The files come before the database, so that
// after a kill the ids are still there to be purged again.
func (w *Writer) Purge(request Purging, who string) (Purged, error) {
	if err := w.drain(context.Background()); err != nil {
		return Purged{}, err
	}
	p, err := w.purged(request)
	if err != nil {
		return Purged{}, err
	}
	future := &Writer{Reader{dir: w.dir, db: p.layer}, w.engine, w.now}
	if err := errors.Join(future.UpdateIndex(), future.edit(w.begin(PurgeAction, who), func(e *edit) error {
		e.writes++
		return e.enter()
	})); err != nil {
		return Purged{}, err
	}
	err = w.engine.Rewrite(p.layer, func() error {
		if err := p.dropBackups(w.dir, w.engine); err != nil {
			return err
		}
		files, err := p.sought.Files(w.dir, request.Spare)
		_ = os.Remove(w.dir.MemorySnapshot()) // without it, every snapshot is made again, even after a kill
		for _, path := range files {
			p.Files, err = append(p.Files, path), errors.Join(err, p.sought.Scrub(path))
		}
		return errors.Join(err, vectors.Prune(w.dir, future.EachRow))
	})
	for _, list := range [][]Erased{p.Memories, p.Rules} {
		for i := range list {
			list[i].Text = ""
		}
	}
	return p.Purged, err
}

func (r *Reader) purged(request Purging) (p *purge, err error) {
	p = &purge{
		Purged: Purged{Memories: []Erased{}, Rules: []Erased{}, Files: []string{}, Kept: []string{}},
		layer:  &overlay{r.db, map[string][]byte{}}, sought: &erase.Sought{}, gone: map[string]bool{}, ended: map[string]bool{},
	}
	if request.Text != "" || len(request.IDs) == 0 {
		if p.sought, err = erase.Text(request.Text); err != nil {
			return nil, err
		}
	}
	return p, p.layer.Update(context.Background(), func(tx kv.Writer) error {
		p.tx = tx
		err := getJSON(tx, keys.MemoryTally, &p.tally)
		for _, id := range request.IDs {
			err = cmp.Or(err, p.takeID(id))
		}
		for _, step := range []func() error{p.takeMemories, p.unlink, p.takeVersions, p.takeRules, p.takeTraces} {
			if err == nil {
				err = step()
			}
		}
		return errors.Join(err, p.tellTeam(), setJSON(tx, keys.MemoryTally, p.tally))
	})
}

func (p *purge) scan(prefix string, visit func(key string, value []byte) error) error {
	return p.tx.Scan(kv.Range{Prefix: prefix}, func(key string, value []byte) (bool, error) { return true, visit(key, value) })
}

// takeID also finds a memory or a rule that only the ledger still has.
func (p *purge) takeID(typed string) error {
	row, err := find(p.tx, typed)
	if err == nil {
		p.texts = append(p.texts, row.Text)
		return p.takeMemory(row)
	} else if !errors.Is(err, ErrNoMemory) {
		return err
	}
	bare := strings.Trim(typed, " []()`")
	for _, id := range []string{typed, bare, strings.ToLower(bare)} {
		for operation := p.tally.Operations; operation > 0 && id != "" && !p.gone[id] && !p.ended[id]; operation-- {
			if err := changesTo(p.tx, operation, id, func(c Change) bool {
				if c.ID() == id && c.Learned != nil {
					p.noteRule(c.Learned.After)
				} else if c.ID() == id && c.Rule == nil {
					p.noteMemory(*cmp.Or(c.After, c.Before))
				}
				return true
			}); err != nil {
				return err
			}
		}
		if p.gone[id] || p.ended[id] {
			return nil
		}
	}
	return fmt.Errorf("%w. Nothing was purged", err)
}

func (p *purge) noteMemory(m memory.Memory) {
	if p.seek(m); !p.gone[m.ID] {
		m.Text, m.Key, m.File = p.hidden(m.Text), p.hidden(m.Key), p.hidden(m.File)
		p.gone[m.ID], p.Memories = true, append(p.Memories, Erased{p.hidden(m.ID), shownLine(m)})
	}
}

func (p *purge) hidden(text string) string { return p.sought.Hidden(text, redact.Mark) }

func (p *purge) seek(m memory.Memory) {
	for _, text := range slices.Concat([]string{m.Text, m.Object, m.Rationale}, m.Alternatives) {
		p.sought.Add(text)
	}
}

func (p *purge) takeMemory(row memory.Row) error {
	if p.tally.Removed++; row.IsLive() {
		p.tally.Current--
	}
	p.noteMemory(row.Memory)
	return memory.Delete(p.tx, row)
}

func (p *purge) takeMemories() error {
	return p.scan(keys.Memory, func(key string, record []byte) error {
		if !p.sought.MayBeIn(record) && !p.repeats(record) {
			return nil
		}
		row, err := memory.Numbered(p.tx, keys.LastNumber(key))
		switch {
		case err != nil:
			return err
		case p.isIn(row.Memory):
			return p.takeMemory(row)
		case p.repeats(record):
			p.Kept = append(p.Kept, terminal.Line(row.ID))
		}
		return nil
	})
}

// unlink takes the ids of what is gone out of other memories, since an id is a hash of its text.
func (p *purge) unlink() error {
	return p.scan(keys.Memory, func(key string, record []byte) error {
		if !mayLink(record) {
			return nil
		}
		row, err := memory.Numbered(p.tx, keys.LastNumber(key))
		if after := p.unlinked(row.Memory); err == nil && !after.Equal(row.Memory) {
			_, err = memory.Put(p.tx, &row.Memory, memory.Row{Number: row.Number, Memory: after})
		}
		return err
	})
}

func mayLink(record []byte) bool {
	return bytes.Contains(record, []byte(`"superseded_by"`)) || bytes.Contains(record, []byte(`"links"`))
}

func (p *purge) unlinked(m memory.Memory) memory.Memory {
	if m.Links = slices.DeleteFunc(slices.Clone(m.Links), func(link memory.Link) bool { return p.gone[link.To] }); p.gone[m.SupersededBy] {
		m.SupersededBy = ""
	}
	return m
}
