package hooks

import (
	"errors"
	"io/fs"

	"worldmodel/internal/anchor"
	"worldmodel/internal/brief"
	"worldmodel/internal/conversation"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/harness"
	"worldmodel/internal/journal"
)

// maxRecorded keeps a brief's event within a line of the spool.
const maxRecorded = 150

// recollection is what one event has read about memories. Each part is read when it is first needed.
type recollection struct {
	told      *conversation.Memories
	tree      *anchor.Tree
	published *brief.Digest
	unread    error // why there is no digest
}

// occasion is the same for a hook that fires twice.
func (r *run) occasion() string {
	if r.Event.Kind == harness.BeforeTool || r.Event.Kind == harness.AfterTool {
		return r.callID(r.Event.Name)
	}
	return fingerprint.Of(r.Payload)
}

// given is what the context that the event came from has been told.
func (r *run) given() *conversation.Memories {
	if r.memories.told == nil {
		r.memories.told = r.conversation(r.Event.Agent).Memories(r.occasion(), r.Now)
	}
	return r.memories.told
}

// givenLookup spares reading all that was given, unless this run has done so and may have added to it.
func (r *run) givenLookup() func(id string) (conversation.Given, bool) {
	if r.memories.told == nil {
		return r.conversation(r.Event.Agent).MemoryLookup(r.occasion(), r.Now)
	}
	return func(id string) (conversation.Given, bool) {
		given, has := r.memories.told.Has[id]
		return given, has
	}
}

func (r *run) has(id string) bool {
	_, has := r.given().Has[id]
	return has
}

func (r *run) saveGiven() {
	if r.memories.told != nil && r.home.Store != "" {
		if err := r.memories.told.Save(); err != nil {
			r.storeTrouble(err)
		}
	}
}

func (r *run) tree() *anchor.Tree {
	if r.memories.tree == nil {
		r.memories.tree = anchor.In(r.home.Root)
	}
	return r.memories.tree
}

// published returns the digest as it is, which is empty if it cannot be read.
func (r *run) published() *brief.Digest {
	if store := r.home.Store; r.memories.published == nil {
		r.memories.published, r.memories.unread = &brief.Digest{Format: brief.DigestFormat}, nil
		if store == "" {
			return r.memories.published
		}
		if digest, err := brief.ReadDigest(store); err == nil {
			r.memories.published = &digest
		} else if !errors.Is(err, fs.ErrNotExist) || store.HasDatabase() {
			r.memories.unread = err
		}
	}
	return r.memories.published
}

// digest first has one published again that is missing, damaged or of an older format.
func (r *run) digest() *brief.Digest {
	if r.published().Format >= brief.DigestFormat && r.memories.unread == nil {
		return r.published()
	}
	r.sync()
	r.memories.published = nil
	if r.published(); r.memories.unread != nil {
		r.storeTrouble(r.memories.unread)
	}
	return r.published()
}

func (r *run) lines(items []brief.Item) []brief.Line {
	lines := make([]brief.Line, len(items))
	for i, item := range items {
		lines[i] = item.Line(r.tree())
	}
	return lines
}

// tell gives the model as many of the items as fit, and returns those.
func (r *run) tell(subject string, items []brief.Item) []brief.Item {
	if len(items) == 0 {
		return nil
	}
	text, count := brief.Block(subject, r.lines(items), r.budget())
	if count == 0 {
		return nil
	}
	r.tellModel(text)
	r.noteGiven(items[:count])
	r.recordBrief(text, r.occasion(), items[:count]...)
	return items[:count]
}

func (r *run) noteGiven(items []brief.Item) {
	for _, item := range items {
		if item.Text != "" { // a correction may only withdraw
			r.given().Give(item.ID, conversation.Given{Why: item.Why, Version: item.Version()})
		}
	}
}

// recordBrief counts a text once for each occasion.
func (r *run) recordBrief(text, occasion string, items ...brief.Item) {
	if text == "" {
		return
	}
	event := journal.Event{Kind: journal.KindBrief, Bytes: len(text)}
	for _, item := range items[:min(len(items), maxRecorded)] {
		event.Told = append(event.Told, journal.Told{ID: item.ID, Why: item.Why, File: recorded(item.Path), Words: item.Words})
	}
	r.record(fingerprint.Of(string(journal.KindBrief), r.Event.Session, r.Event.Agent, text, occasion), event)
}
