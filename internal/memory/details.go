package memory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"worldmodel/internal/anchor"
	"worldmodel/internal/fixline"
)

// Limits on how many of each a memory may have.
const (
	maxTags    = 32
	MaxLinks   = 64
	maxAnchors = anchor.Max
	// MaxFeedback bounds, either way, how often promote and demote count.
	MaxFeedback = 3
)

// Details are the fields whose names other tools use too, for values of other types. An import may give any value
// for them; what does not fit stays in Extra.
type Details struct {
	Subject   string `json:"subject,omitempty"`
	Predicate string `json:"predicate,omitempty"`
	Object    string `json:"object,omitempty"`

	Rationale    string   `json:"rationale,omitempty"`
	Alternatives []string `json:"alternatives,omitempty"`

	// A task or reminder comes up at Due, when a prompt is about Topic, or when its File is touched.
	Due   time.Time `json:"due,omitzero"`
	Topic string    `json:"topic,omitempty"`

	Tags    []string `json:"tags,omitempty"`
	Pinned  bool     `json:"pinned,omitempty"`
	Links   []Link   `json:"links,omitempty"`
	Anchors []Anchor `json:"anchors,omitempty"`
	// FixLines are hashes of the lines in File that fixed a bug.
	FixLines []string `json:"fix_lines,omitempty"`

	ConfirmedAt time.Time `json:"confirmed_at,omitzero"` // when it was last confirmed or said again
	Feedback    int       `json:"feedback,omitempty"`    // promotions less demotions
	HeldBecause string    `json:"held_because,omitempty"`
	EndedAs     Ending    `json:"ended_as,omitempty"`
}

// Ending says why a memory ended, where that was neither by being forgotten nor by a new value.
type Ending string

// The endings.
const (
	Done         Ending = "done"         // a task or a reminder
	Merged       Ending = "merged"       // into its successor, which says the same
	Contradicted Ending = "contradicted" // and lost to its successor
	Rejected     Ending = "rejected"     // in review
)

// Link leads from the memory that has it to another, which need not exist.
type Link struct {
	Type LinkType `json:"type"`
	To   string   `json:"to"`
}

// LinkType reads from a memory to the one that it links.
type LinkType string

// The types of link. That one memory supersedes another is in SupersededBy.
const (
	Supports    LinkType = "supports"
	Contradicts LinkType = "contradicts"
	DependsOn   LinkType = "depends_on"
	DerivedFrom LinkType = "derived_from"
	Refines     LinkType = "refines"
	RelatesTo   LinkType = "relates_to"
	// CompatibleWith says that both hold, although they seem to contradict each other.
	CompatibleWith LinkType = "compatible_with"
)

// LinkTypes lists every type of link.
func LinkTypes() []LinkType {
	return []LinkType{Supports, Contradicts, DependsOn, DerivedFrom, Refines, RelatesTo, CompatibleWith}
}

// Anchor is a piece of code as it was when a memory cited it.
type Anchor = anchor.Anchor

// About is what a memory gives a value for: its key, or else its subject and predicate. A new value supersedes the old.
func (m Memory) About() string {
	if m.IsToolFile() {
		return ""
	}
	if m.Key != "" || m.Subject == "" || m.Predicate == "" {
		return m.Key
	}
	return m.Subject + " " + m.Predicate
}

// Files lists the files that a memory is about or cites.
func (m Memory) Files() []string {
	var files []string
	if m.File != "" {
		files = append(files, m.File)
	}
	for _, anchor := range m.Anchors {
		if !slices.Contains(files, anchor.File) {
			files = append(files, anchor.File)
		}
	}
	return files
}

// Anchored returns the memory with anchors to its code as that is now in the worktree at root. Every writer calls it,
// also when a text is edited. What is to be done, or has happened, stays true whatever becomes of the code.
func (m Memory) Anchored(root string) Memory {
	if m.Anchors = nil; !m.IsAgenda() && m.Kind != Session && !m.IsCure() && !m.IsToolFile() {
		m.Anchors = anchor.In(root).Make(m.File, m.Text)
	}
	return m
}

// HasTag ignores case.
func (m Memory) HasTag(tag string) bool {
	return slices.ContainsFunc(m.Tags, func(own string) bool { return strings.EqualFold(own, tag) })
}

func (d Details) validateDetails() error {
	isBadName := func(name string) bool {
		return strings.TrimSpace(name) == "" || len(name) > maxName || strings.ContainsFunc(name, unicode.IsControl)
	}
	switch {
	case max(len(d.Subject), len(d.Predicate), len(d.Topic), len(d.HeldBecause)) > maxName:
		return fmt.Errorf("subject, predicate, topic and held_because may each have %d bytes", maxName)
	case len(d.Tags) > maxTags || slices.ContainsFunc(d.Tags, isBadName):
		return fmt.Errorf("a memory may have %d tags, each one line of 1 to %d bytes", maxTags, maxName)
	case len(d.Links) > MaxLinks:
		return fmt.Errorf("a memory may have %d links; remove some, or link from the other memory", MaxLinks)
	case len(d.Anchors) > maxAnchors:
		return fmt.Errorf("a memory may have %d anchors", maxAnchors)
	case len(d.FixLines) > fixline.MaxLines || slices.ContainsFunc(d.FixLines, isNoFixLine):
		return errors.New("fix_lines must be as an export gave them; leave them out")
	case max(d.Feedback, -d.Feedback) > MaxFeedback || d.Feedback < -MaxFeedback:
		return fmt.Errorf("feedback must be from -%d to %[1]d", MaxFeedback)
	case !slices.Contains([]Ending{"", Done, Merged, Contradicted, Rejected}, d.EndedAs):
		return fmt.Errorf("ended_as cannot be %.40q", d.EndedAs)
	}
	var err error
	for _, link := range d.Links {
		if !slices.Contains(LinkTypes(), link.Type) || isBadName(link.To) {
			err = cmp.Or(err, fmt.Errorf("a link needs an id and one of the types %v, not %.40q", LinkTypes(), link.Type))
		}
	}
	for _, anchor := range d.Anchors {
		if anchor.File == "" || len(anchor.File) > maxFile {
			err = cmp.Or(err, errors.New("an anchor needs a file"))
		}
	}
	return err
}
