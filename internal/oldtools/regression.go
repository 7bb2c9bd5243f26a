package oldtools

import (
	"context"
	"strings"
	"time"

	"worldmodel/internal/impact"
	"worldmodel/internal/oldrecord"
)

type risk struct {
	Score   float64 `json:"risk_score"`
	Level   string  `json:"risk_level"`
	Factors struct {
		Bugs       int `json:"past_bugs"`
		Failures   int `json:"recent_test_failures"`
		Violations int `json:"constraint_violations"`
		Partners   int `json:"co_edit_blast_radius"`
	} `json:"factors"`
}

// riskOf weighs as the old tool does, since scripts have thresholds on its scale.
func (c call) riskOf(report impact.Report, constraints []constraint, n *noted) (r risk) {
	r.Factors.Bugs, r.Factors.Partners = len(report.Bugs), len(report.ChangesWith)
	for _, t := range report.Tests {
		if t.LastFailed >= c.now.AddDate(0, 0, -recentDays).Format(time.DateOnly) {
			r.Factors.Failures++
		}
	}
	for _, rule := range constraints {
		r.Factors.Violations += rule.Count
	}
	f := r.Factors
	switch r.Score = rounded(min(1, 0.3*float64(f.Bugs)+0.2*float64(f.Failures)+0.1*float64(f.Violations)+0.05*float64(f.Partners))); {
	case r.Score < 0.3:
		r.Level = "low"
	case r.Score <= 0.6:
		r.Level = "medium"
	default:
		r.Level = "high"
	}
	if len(report.Risk.Reasons) > 0 {
		n.note("`world-model impact` rates it " + report.Risk.Level + ", because " + strings.Join(report.Risk.Reasons, "; ") + ".")
	}
	return r
}

type regression struct {
	File        string         `json:"file_path"`
	Description oldrecord.Text `json:"change_description"`
	risk
	noted
}

func (c call) predictRegression(ctx context.Context, in changeInput) (out regression, err error) {
	report, err := c.impactOf(ctx, in.File, &out.noted)
	if err != nil {
		return out, err
	}
	book, err := c.rulebook(ctx)
	out.File, out.Description, out.risk = in.File, oldrecord.Text(short(in.Description)), c.riskOf(report, book.constraints(c.bearsOn(report.File)), &out.noted)
	return out, err
}
