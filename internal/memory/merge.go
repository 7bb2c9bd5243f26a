package memory

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/fixline"
)

// maxEvidence is the most places that merging gives a memory, so that one said in every conversation stays small.
const maxEvidence = 64

// Absorbing returns the memory with all that another, which says the same, adds to it. It is not ok if the two differ in
// a detail, or if one memory cannot hold both.
func (m Memory) Absorbing(other Memory) (_ Memory, ok bool) {
	if !m.hasRoomFor(other) {
		return m, false
	}
	m = m.withSourcesOf(other)
	if m.Kind == Fact {
		m.Kind = other.Kind
	}
	for own, theirs := range map[*string]string{
		&m.Key: other.Key, &m.File: other.File, &m.Ref: other.Ref, &m.Confirmer: other.Confirmer, &m.EvidenceType: other.EvidenceType,
		&m.Subject: other.Subject, &m.Predicate: other.Predicate, &m.Object: other.Object, &m.Rationale: other.Rationale, &m.Topic: other.Topic,
	} {
		*own = cmp.Or(*own, theirs)
	}
	if m.Due.IsZero() {
		m.Due = other.Due
	}
	if len(m.Anchors) == 0 {
		m.Anchors = other.Anchors
	}
	m.FixLines = united(other.FixLines, m.FixLines)
	m.FixLines = m.FixLines[:min(len(m.FixLines), fixline.MaxLines)]
	if other.Confidence != nil && *other.Confidence > m.Stated() {
		m.Confidence = other.Confidence
	}
	m.Pinned, m.Feedback = m.Pinned || other.Pinned, cmp.Or(m.Feedback, other.Feedback)
	m.Tags, m.Alternatives = m.withTagsOf(other), united(m.Alternatives, other.Alternatives)
	m.Links = united(m.Links, slices.DeleteFunc(slices.Clone(other.Links), func(l Link) bool { return l.To == m.ID }))
	return m, m.Validate() == nil
}

func (m Memory) hasRoomFor(other Memory) bool {
	agree := func(a, b string) bool { return a == "" || b == "" || strings.EqualFold(a, b) }
	return (m.Kind == other.Kind || (m.Kind == Fact || other.Kind == Fact) && !m.IsAgenda() && !other.IsAgenda()) &&
		agree(m.About(), other.About()) && agree(m.Subject, other.Subject) && agree(m.Predicate, other.Predicate) &&
		agree(m.Object, other.Object) && agree(m.Rationale, other.Rationale) && agree(m.Topic, other.Topic) &&
		(m.File == "" || other.File == "" || m.File == other.File) && (m.Due.IsZero() || other.Due.IsZero() || m.Due.Equal(other.Due))
}

// withSourcesOf counts the other memory as a source if it comes from another tool or conversation.
func (m Memory) withSourcesOf(other Memory) Memory {
	own, count := m.tools(), max(m.timesStated(), other.timesStated())
	tools := united(own, other.tools())
	isNew := len(tools) > len(own)
	if isNew && (len(m.SourceTools) > 0 || len(tools) >= count) { // a list of tools stands in for the count, so it must not be shorter
		m.SourceTools = tools
	} else {
		isNew = false
	}
	for _, place := range other.Evidence {
		if len(m.Evidence) < maxEvidence && !slices.Contains(m.Evidence, place) {
			isNew = isNew || !slices.ContainsFunc(m.Evidence, func(e Evidence) bool { return e.Session == place.Session }) && place.Session != ""
			m.Evidence = append(slices.Clip(m.Evidence), place)
		}
	}
	if isNew {
		count = max(count+1, len(m.SourceTools))
	}
	if count > m.timesStated() {
		m.SourceCount = &count
	}
	return m
}

func (m Memory) timesStated() int {
	if m.SourceCount == nil {
		return 1
	}
	return *m.SourceCount
}

func (m Memory) tools() []string {
	if len(m.SourceTools) > 0 || m.AssertedBy == "" {
		return m.SourceTools
	}
	return []string{m.AssertedBy}
}

func (m Memory) withTagsOf(other Memory) []string {
	return united(m.Tags, slices.DeleteFunc(slices.Clone(other.Tags), m.HasTag))
}

// united changes neither list.
func united[T comparable](first, second []T) []T {
	for _, item := range second {
		if !slices.Contains(first, item) {
			first = append(slices.Clip(first), item)
		}
	}
	return first
}

// Succeeding returns the memory as it is once it takes the place of another: with that one's pin and tags, and with
// its key if it has none.
func (m Memory) Succeeding(old Memory) Memory {
	heir := m
	heir.Pinned, heir.Tags = m.Pinned || old.Pinned, m.withTagsOf(old)
	heir.Tags = heir.Tags[:min(len(heir.Tags), maxTags)]
	if m.About() == "" && m.Subject == "" && old.About() != "" && !old.IsCure() {
		heir.Key, heir.Subject, heir.Predicate = old.Key, old.Subject, old.Predicate
	}
	if heir = heir.MakingWay(); heir.Validate() != nil {
		return m
	}
	return heir
}

// GivingWay returns the memory as it is once the store has learned, at now, that another has been true since a time.
func (m Memory) GivingWay(successor string, since, now time.Time) Memory {
	m = m.Ended(since, successor)
	m.EndedAt = now
	return m
}

// Linking returns the memory with one more link, unless it has that or has no room.
func (m Memory) Linking(as LinkType, to string) Memory {
	if len(m.Links) < MaxLinks {
		m.Links = united(m.Links, []Link{{as, to}})
	}
	return m
}
