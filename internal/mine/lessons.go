package mine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/conversation"
	"worldmodel/internal/correction"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/learn"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/redact"
	"worldmodel/internal/rules"
	"worldmodel/internal/store"
	"worldmodel/internal/transcript"
)

const (
	// occasionPrefix tells mined evidence from that of a hook.
	occasionPrefix = "mined-"
	// hookDelay is the most by which a hook's time for a prompt is taken to differ from the transcript's.
	hookDelay = 2 * time.Minute
	// maxFacts is how many of the newest memories a fact is compared with.
	maxFacts = 5000
)

// prompt is something that the user typed, in its setting.
type prompt struct {
	file     transcript.File
	row      transcript.Row
	entry    transcript.Entry
	worktree project.Project
	steps    []conversation.Step
}

// occasion is the same for each copy of a prompt. Where rows have no id, the call before it tells a copy from a repeat.
func (p prompt) occasion() string {
	id := p.row.ID
	if id == "" && len(p.steps) > 0 {
		id = p.steps[len(p.steps)-1].ID
	}
	return occasionPrefix + fingerprint.Of(p.file.Harness, id, redact.Text(p.entry.Text))
}

func (r *run) learn(p prompt) {
	reading := correction.Read(p.entry.Text, p.steps, correction.Setting{Root: p.worktree.Root, Rejected: p.entry.CallID != ""})
	drafts := reading.Drafts
	// Memories have no review, so a fact waits as advice, which is briefed just as well.
	for _, fact := range reading.Facts {
		drafts = append(drafts, learn.Draft{Rule: rules.Rule{Message: redact.Text(fact), Origin: rules.Correction}, Evidence: learned.Evidence{Quote: fact}})
	}
	if len(drafts) == 0 {
		return
	}
	occasion := p.occasion()
	if r.bookmark.Taught[occasion] {
		return
	}
	r.bookmark.Taught[occasion] = true
	for _, draft := range drafts {
		e := &draft.Evidence
		e.Occasion, e.At, e.Harness = occasion, cmp.Or(p.row.At, p.file.Changed), p.file.Harness
		e.Session, e.Transcript, e.Line = p.file.Session, p.file.Path, p.row.Line()
		if r.known.has(draft) {
			r.queue.Tally.Known++
		} else {
			r.queue.Add(draft, "it is from an earlier conversation")
		}
	}
}

// known is what hooks have learned as it was said.
type known struct {
	evidence map[string][]learned.Evidence // by quote
	facts    []string
}

func readKnown(ctx context.Context, dir project.Store) (k known, err error) {
	k.evidence = map[string][]learned.Evidence{}
	err = store.Read(ctx, dir, func(r *store.Reader) error {
		all, err := r.Learned()
		if err != nil {
			return err
		}
		for _, rule := range all {
			for _, e := range rule.Evidence {
				if !strings.HasPrefix(e.Occasion, occasionPrefix) {
					k.evidence[e.Quote] = append(k.evidence[e.Quote], e)
				}
			}
		}
		memories, err := r.Recent(maxFacts)
		for _, m := range memories {
			k.facts = append(k.facts, m.Text)
		}
		return err
	})
	return k, err
}

// has also goes by the time, since a fork has the prompt under another conversation's id.
func (k known) has(draft learn.Draft) bool {
	mined := draft.Evidence.Fitted()
	return slices.ContainsFunc(k.evidence[mined.Quote], func(e learned.Evidence) bool {
		return e.Session == mined.Session || e.At.Sub(mined.At).Abs() < hookDelay
	}) || draft.Rule.IsAdvice() && slices.ContainsFunc(k.facts, func(text string) bool { return memory.SameText(text, draft.Rule.Message) })
}
