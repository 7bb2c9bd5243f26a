package oldtools

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/impact"
	"worldmodel/internal/oldrecord"
	"worldmodel/internal/store"
)

type region struct {
	File  string `json:"file"`
	Lines string `json:"lines"`
}

type bug struct {
	ID          string         `json:"bug_id"`
	Description string         `json:"description"`
	FixedAt     oldrecord.Time `json:"fixed_at"`
	Regions     []region       `json:"critical_regions"`
}

type relatedBugs struct {
	File     string   `json:"file_path"`
	Bugs     []bug    `json:"bugs"`
	Risk     float64  `json:"risk_score"`
	Warnings []string `json:"warnings"`
	noted
}

func (c call) bugsOf(ctx context.Context, report impact.Report, limit int) (all []bug, err error) {
	all = []bug{}
	err = c.read(ctx, func(r *store.Reader) error {
		for _, b := range report.Bugs[:min(len(report.Bugs), limit)] {
			one, lines := bug{b.ID, cmp.Or(b.Text, "(its subject is withheld)"), dayOf(b.Date), []region{}}, spans(b.Lines)
			if b.Source != impact.FromCommit {
				m, err := r.Memory(b.ID)
				if err != nil {
					return err
				}
				if _, cited := oldrecord.SplitLines(m.Ref); cited != "" && len(m.FixLines) == 0 {
					lines = []string{cited}
				}
				one.FixedAt = timeOf(m.At)
			}
			for _, span := range lines[:min(len(lines), maxNotes)] {
				one.Regions = append(one.Regions, region{report.File, span})
			}
			all = append(all, one)
		}
		return nil
	})
	return all, err
}

// spans writes each run of lines as 3 or 3-9.
func spans(lines []int) (all []string) {
	lines = slices.Compact(slices.Sorted(slices.Values(lines)))
	for first, i := 0, 0; i < len(lines); i++ {
		if i+1 < len(lines) && lines[i+1] == lines[i]+1 {
			continue
		}
		span := strconv.Itoa(lines[first])
		if i > first {
			span += "-" + strconv.Itoa(lines[i])
		}
		all, first = append(all, span), i+1
	}
	return all
}

func (c call) getRelatedBugs(ctx context.Context, in changeInput) (out relatedBugs, err error) {
	const each, most = 0.3, 0.9
	report, err := c.impactOf(ctx, in.File, &out.noted)
	if err != nil {
		return out, err
	}
	out.File, out.Risk, out.Warnings = in.File, rounded(min(each*float64(len(report.Bugs)), most)), []string{}
	out.Bugs, err = c.bugsOf(ctx, report, maxListed)
	for _, b := range out.Bugs {
		var lines []string
		for _, r := range b.Regions {
			lines = append(lines, r.Lines)
		}
		if len(lines) > 0 {
			out.Warnings = append(out.Warnings, "Keep the fix at line "+strings.Join(lines, ", ")+": "+b.Description)
		}
	}
	return out, err
}
