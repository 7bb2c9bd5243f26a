package impact

import (
	"math"
	"slices"
	"time"

	"worldmodel/internal/commits"
	"worldmodel/internal/plural"
)

// Risk is a rule of thumb for ordering files, and no probability.
type Risk struct {
	Level   string   `json:"level"` // low, medium or high
	Score   float64  `json:"score"` // from 0 to 1
	Reasons []string `json:"reasons"`
}

// add counts each of some findings, up to a limit.
func (r *Risk) add(count int, each, most float64, reason string) {
	if count > 0 {
		r.Score, r.Reasons = r.Score+min(float64(count)*each, most), append(r.Reasons, reason)
	}
}

func count[T any](list []T, counts func(T) bool) int {
	return len(slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !counts(item) }))
}

func (s *sources) risk(r Report, now time.Time) Risk {
	risk := Risk{Level: "low", Reasons: []string{}}
	yearAgo, monthAgo := now.AddDate(-1, 0, 0).Format(time.DateOnly), now.AddDate(0, 0, -30).Format(time.DateOnly)

	recent := count(r.Bugs, func(b Bug) bool { return b.Date >= yearAgo })
	risk.add(recent, 0.15, 0.45, "it has had "+plural.Count(recent, "bug")+" in the last year")
	risk.add(len(r.Bugs)-recent, 0.05, 0.15, "it had "+plural.Count(len(r.Bugs)-recent, "bug")+" over a year ago")
	risk.add(len(r.Dependents), 0.03, 0.35, "it is used by "+plural.Count(len(r.Dependents), "file"))

	failing := count(r.Tests, func(t Test) bool { return t.LastFailed >= monthAgo })
	risk.add(failing, 0.1, 0.2, plural.Count(failing, "test")+" failed after an edit of it in the last 30 days")

	tied := count(r.ChangesWith, func(p Partner) bool {
		return p.Commits > leastTogether && 2*p.Commits >= r.Totals.Commits && !commits.IsTest(p.Path)
	})
	risk.add(tied, 0.05, 0.15, "half or more of its commits also change "+plural.Count(tied, "other file"))

	if s.isIndexed && len(r.Tests) == 0 {
		risk.add(1, 0.15, 0.15, "no file of tests is known to cover it")
	}
	if risk.Score = math.Round(100*min(risk.Score, 1)) / 100; risk.Score > 0.6 {
		risk.Level = "high"
	} else if risk.Score >= 0.3 {
		risk.Level = "medium"
	}
	return risk
}
