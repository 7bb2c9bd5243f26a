// Package memory is the record of something worth remembering, with its place in the store and its export format.
package memory

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"worldmodel/internal/terminal"
)

// Limits, in bytes.
const (
	MaxText = 32 << 10
	MaxKey  = 256
	MaxID   = 128
	maxFile = 4 << 10
	maxName = 256
	// maxContent bounds, as JSON, the fields that a writer gives. Each that the store sets has a limit of its own, so a
	// memory that has grown in the store can still be imported from an export.
	maxContent = 128 << 10
	// MaxRecord is more than any valid memory takes as JSON.
	MaxRecord = maxContent + 16<<10
)

// Kind says what sort of thing a memory is.
type Kind string

// The kinds.
const (
	Fact     Kind = "fact" // of a memory that names none
	Decision Kind = "decision"
	Lesson   Kind = "lesson" // what went wrong before
	Task     Kind = "task"
	Reminder Kind = "reminder"
	Session  Kind = "session"
)

// Who asserts a memory, besides a harness.
const (
	ByCommand = "cli" // the user, or an agent in its shell
	ByImport  = "import"
	ByMCP     = "mcp"
)

// A lesson from a failure has this type of evidence, and a key of this prefix and its error's signature.
const (
	FromFailure = "failure"
	ErrorKey    = "error."
)

// IsCure reports whether the memory is a lesson from a failure, which is kept out of briefs until its error returns.
func (m Memory) IsCure() bool {
	return m.Kind == Lesson && m.EvidenceType == FromFailure && strings.HasPrefix(m.Key, ErrorKey)
}

// Unbriefed is the tag of a memory that is kept for the record, such as a routine approval.
const Unbriefed = "unbriefed"

// IsUnbriefed reports whether the memory is only found by a search, and never told unasked.
func (m Memory) IsUnbriefed() bool { return m.HasTag(Unbriefed) && !m.Pinned && !m.IsAgenda() }

// A file of Anthropic's memory tool has this type of evidence, and for its key a path in this folder.
const (
	FromTool = "memory_tool"
	ToolRoot = "/memories"
)

// IsToolFile reports whether the memory is such a file. It is a document and no claim: it has any text or none, and
// never merges, supersedes or fades.
func (m Memory) IsToolFile() bool {
	return m.EvidenceType == FromTool && strings.HasPrefix(m.Key, ToolRoot+"/")
}

// Kinds lists every kind.
func Kinds() []Kind { return []Kind{Fact, Decision, Lesson, Task, Reminder, Session} }

// Memory is one record, as it is stored and exported. docs/reference/records.md explains each field.
type Memory struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	Kind Kind   `json:"kind"`
	Key  string `json:"key,omitempty"`
	File string `json:"file,omitempty"` // from the project's root, with slashes
	Ref  string `json:"ref,omitempty"`

	// At and Until are when it was true; RecordedAt and EndedAt are when the store learned so.
	At           time.Time `json:"at"`
	Until        time.Time `json:"until,omitzero"`
	RecordedAt   time.Time `json:"recorded_at"`
	EndedAt      time.Time `json:"ended_at,omitzero"`
	SupersededBy string    `json:"superseded_by,omitempty"`

	AssertedBy   string     `json:"asserted_by"` // the tool: "cli", "mcp", "import" or a harness
	Confirmer    string     `json:"confirmer,omitempty"`
	Confidence   *float64   `json:"confidence,omitempty"`
	EvidenceType string     `json:"evidence_type,omitempty"`
	Evidence     []Evidence `json:"evidence,omitempty"`
	SourceCount  *int       `json:"source_count,omitempty"`
	SourceTools  []string   `json:"source_tools,omitempty"`

	Details

	// Extra holds the fields of an imported line that are none of ours. Export gives them back.
	Extra map[string]json.RawMessage `json:"extra,omitempty"`
}

// Evidence is one place that a memory came from.
type Evidence struct {
	Session string `json:"session,omitempty"`
	Event   string `json:"event,omitempty"`
	File    string `json:"file,omitempty"` // a transcript or a source file
	Line    int    `json:"line,omitempty"`
}

// IsCurrent reports whether the memory has been neither forgotten nor superseded.
func (m Memory) IsCurrent() bool { return m.EndedAt.IsZero() }

// IsHeld reports whether the memory waits for review. Until then it is never told to a model, and supersedes nothing.
func (m Memory) IsHeld() bool { return m.IsCurrent() && m.HeldBecause != "" }

// IsLive reports whether the memory is current and not held.
func (m Memory) IsLive() bool { return m.IsCurrent() && m.HeldBecause == "" }

// IsTheUsers reports whether the user has said, confirmed, pinned or promoted it. A bare `remember` may be an agent's.
func (m Memory) IsTheUsers() bool {
	return m.Confirmer != "" || m.Pinned || m.Feedback > 0 || m.EvidenceType == "user_correction"
}

// IsAgenda reports whether the memory is something to do, rather than something that is so.
func (m Memory) IsAgenda() bool { return m.Kind == Task || m.Kind == Reminder }

// TrueAt reports whether the memory was true at a time, as far as the store knows today.
func (m Memory) TrueAt(at time.Time) bool {
	return !m.At.After(at) && (m.IsCurrent() || m.Until.After(at))
}

// KnownAt reports whether the store held the memory as current at a time.
func (m Memory) KnownAt(at time.Time) bool {
	return !m.RecordedAt.After(at) && (m.IsCurrent() || m.EndedAt.After(at))
}

// Equal reports whether two memories would be stored alike.
func (m Memory) Equal(other Memory) bool {
	first, err := m.Record()
	second, _ := other.Record()
	return err == nil && bytes.Equal(first, second)
}

// Ended returns the memory as it is once it has been forgotten, or superseded by the one with the id successor.
func (m Memory) Ended(now time.Time, successor string) Memory {
	m.Until, m.EndedAt, m.SupersededBy = now, now, successor
	if m.Until.Before(m.At) {
		m.Until = m.At
	}
	return m
}

// WithDefaults fills in what a writer may leave out, but for the id.
func (m Memory) WithDefaults(now time.Time) Memory {
	if m.Kind == "" {
		m.Kind = Fact
	}
	if m.RecordedAt.IsZero() {
		m.RecordedAt = now
	}
	if m.EndedAt.IsZero() && (!m.Until.IsZero() || m.SupersededBy != "") {
		m.EndedAt = now
	}
	if m.Until.IsZero() {
		m.Until = m.EndedAt
	}
	if m.At.IsZero() {
		if m.At = m.RecordedAt; !m.IsCurrent() && m.Until.Before(m.At) {
			m.At = m.Until
		}
	}
	return m
}

// Line is the memory on one line of about limit bytes at most, for a list or a brief.
func (m Memory) Line(limit int) string {
	line := m.Text
	if m.Key != "" && !m.IsCure() {
		line = m.Key + ": " + line
	}
	if m.File != "" && !strings.Contains(line, m.File) {
		line += " (" + m.File + ")"
	}
	return terminal.Flat(line, limit)
}

func isSpaceOrControl(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

var errBlank = errors.New("a memory needs some text")

// IsBlank reports whether the memory has no text. It is an empty file of the memory tool, or an imported record that
// has an id or a ref, so that one empty record does not keep out a whole store. It is never briefed.
func (m Memory) IsBlank() bool { return strings.TrimFunc(m.Text, isSpaceOrControl) == "" }

// Validate says what keeps a memory from being stored. It allows those fields to be empty that have a default.
func (m Memory) Validate() error {
	switch {
	case m.IsBlank() && m.ID == "" && m.Ref == "" && !m.IsToolFile():
		return errBlank
	case len(m.Text) > MaxText:
		return fmt.Errorf("the text has %d bytes and the limit is %d; shorten it, or split it into several memories", len(m.Text), MaxText)
	case !utf8.ValidString(m.Text) || !utf8.ValidString(m.Key) || !utf8.ValidString(m.File):
		return errors.New("the text is not UTF-8; convert it first")
	case len(m.Key) > MaxKey || strings.ContainsFunc(m.Key, unicode.IsControl):
		return fmt.Errorf("a key must be one line of at most %d bytes, such as api.port", MaxKey)
	case len(m.ID) > MaxID || strings.ContainsFunc(m.ID, isSpaceOrControl):
		return fmt.Errorf("an id must be one word of at most %d bytes; leave it out to have one made", MaxID)
	case len(m.File) > maxFile || strings.ContainsFunc(m.File, unicode.IsControl):
		return fmt.Errorf("a file's path must be one line of at most %d bytes", maxFile)
	case max(len(m.AssertedBy), len(m.Confirmer), len(m.SupersededBy)) > maxName:
		return fmt.Errorf("asserted_by, confirmer and superseded_by may each have %d bytes", maxName)
	}
	return cmp.Or(m.validateValues(), m.validateDetails(), m.validateSize())
}

func (m Memory) validateValues() error {
	switch {
	case m.Kind != "" && !slices.Contains(Kinds(), m.Kind):
		return fmt.Errorf("the kind %.40q is none of %v", m.Kind, Kinds())
	case m.Confidence != nil && !(0 <= *m.Confidence && *m.Confidence <= 1):
		return fmt.Errorf("the confidence %v is not between 0 and 1", *m.Confidence)
	case m.SourceCount != nil && *m.SourceCount < 0:
		return fmt.Errorf("the source_count %d is below 0", *m.SourceCount)
	}
	return nil
}

func (m Memory) validateSize() error {
	m.HeldBecause, m.EndedAs, m.ConfirmedAt, m.Feedback = "", "", time.Time{}, 0
	// Most memories are plain, and JSON takes at most six bytes for one of theirs.
	if len(m.Extra)+len(m.Evidence)+len(m.SourceTools) == 0 && reflect.ValueOf(m.Details).IsZero() &&
		6*(len(m.Text)+len(m.Ref)+len(m.EvidenceType)) < maxContent/2 {
		return nil
	}
	content, err := Memory{
		Text: m.Text, Ref: m.Ref, EvidenceType: m.EvidenceType, Evidence: m.Evidence, SourceTools: m.SourceTools, Details: m.Details, Extra: m.Extra,
	}.Record()
	if len(content) > maxContent {
		return fmt.Errorf("the fields have %d bytes together as JSON, and the limit is %d; shorten the longest", len(content), maxContent)
	}
	return err
}
