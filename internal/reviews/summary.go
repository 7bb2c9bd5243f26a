package reviews

import (
	"errors"
	"strings"
	"time"

	"worldmodel/internal/github"
	"worldmodel/internal/plural"
	"worldmodel/internal/proposal"
)

// Summary is what one run read and found.
type Summary struct {
	Repository string  `json:"repository"`
	Comments   int     `json:"comments"`
	Skipped    Skipped `json:"skipped"`
	proposal.Tally
	More    bool      `json:"more"`              // the run stopped before the last comment
	RetryAt time.Time `json:"retry_at,omitzero"` // when a rate limit lifts

	// Pulls has the address of each pull request that was met, and whether the team had commented on it.
	Pulls map[string]bool `json:"-"`
	// Passed has those with comments that a run for the newest had read before.
	Passed map[string]bool `json:"-"`

	hasFailed bool
}

// Skipped counts the comments that gave no draft.
type Skipped struct {
	Bots      int `json:"bots"`
	Outsiders int `json:"outsiders"`
	NoRule    int `json:"no_rule"`
}

type verdict uint8

const (
	drafted verdict = iota
	byBot
	byOutsider
	noRule
)

func (s *Summary) count(pull string, v verdict) {
	s.Pulls[pull] = s.Pulls[pull] || v != byBot && v != byOutsider
	switch s.Comments++; v {
	case byBot:
		s.Skipped.Bots++
	case byOutsider:
		s.Skipped.Outsiders++
	case noRule:
		s.Skipped.NoRule++
	}
}

func (s Summary) stoppedBy(err error) Summary {
	s.More, s.hasFailed = true, true
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		s.RetryAt = limit.Until.UTC()
	}
	return s
}

func (s Summary) String() string {
	lines := []string{"Read " + plural.Count(s.Comments, "new review comment") + " of " + s.Repository + "."}
	if s.Comments > 0 {
		lines = append(lines, s.Lines()...)
	}
	if skipped := proposal.Reasons(map[string]int{
		"by bots": s.Skipped.Bots, "by outsiders": s.Skipped.Outsiders, "with no general rule": s.Skipped.NoRule,
	}); skipped != "" {
		lines = append(lines, "Skipped comments: "+skipped+".")
	}
	if s.More && !s.hasFailed {
		lines = append(lines, "There are more: run this again without --since, or raise --limit.")
	}
	return strings.Join(lines, "\n")
}
