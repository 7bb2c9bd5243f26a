package truth

import (
	"slices"
	"time"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/lesson"
	"worldmodel/internal/memory"
)

// A lesson that sums up others has this asserter, and a key of this prefix and their cure.
const (
	byConsolidate = "consolidate"
	cureKey       = "cure."
)

// cureBook gathers the lessons from failures by their cure, which is in Ref.
type cureBook struct {
	cures     []string // in order of arrival
	lessons   map[string][]memory.Memory
	summaries map[string]memory.Memory // the last with each key, ended ones too
}

func newCureBook() *cureBook {
	return &cureBook{lessons: map[string][]memory.Memory{}, summaries: map[string]memory.Memory{}}
}

func (b *cureBook) add(m memory.Memory) {
	switch {
	case m.AssertedBy == byConsolidate:
		b.summaries[m.Key] = m
	case m.IsLive() && m.IsCure() && m.Ref != "":
		if b.lessons[m.Ref] == nil {
			b.cures = append(b.cures, m.Ref)
		}
		if same := b.lessons[m.Ref]; len(same) < memory.MaxLinks && !slices.ContainsFunc(same, func(l memory.Memory) bool { return l.Key == m.Key }) {
			b.lessons[m.Ref] = append(same, m)
		}
	}
}

// recurring returns a lesson, new or brought up to date, for each cure that has served for several errors. It quotes no
// error, since briefs take it in and an error is a tool's text. One that the user ended is not made again.
func (b *cureBook) recurring(now time.Time) (summaries []memory.Memory) {
	for _, cure := range b.cures {
		sources, key := b.lessons[cure], cureKey+fingerprint.Of(cure)
		advice, ok := lesson.Advice(sources[len(sources)-1].Text)
		m, exists := b.summaries[key]
		if !ok || len(sources) < 2 || exists && (!m.IsLive() || m.Sources() >= len(sources)) {
			continue
		}
		if !exists {
			m = memory.Memory{ID: fingerprint.Of(key)[:10], Text: advice, Kind: memory.Lesson, Key: key, At: now, AssertedBy: byConsolidate, EvidenceType: memory.BugFix}
		}
		m.SourceCount, m.ConfirmedAt = new(len(sources)), now
		for _, source := range sources {
			m = m.Linking(memory.DerivedFrom, source.ID)
		}
		if m.Validate() == nil {
			summaries = append(summaries, m)
		}
	}
	return summaries
}
