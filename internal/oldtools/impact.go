package oldtools

import (
	"context"

	"worldmodel/internal/impact"
	"worldmodel/internal/oldrecord"
	"worldmodel/internal/sysfile"
)

const (
	maxListed = 50
	// maxInContext is how many of each kind go into the context for an action.
	maxInContext = 5
	maxFiles     = 50
	recentDays   = 30
	// likelyRate is the share of its runs in which a test must have failed.
	likelyRate = 0.3
)

// impactOf answers for a file that is yet to be made too.
func (c call) impactOf(ctx context.Context, path string, n *noted) (impact.Report, error) {
	name, err := c.file(path)
	if err != nil {
		return impact.Report{}, err
	}
	report, err := impact.Of(ctx, c.project, name)
	if err != nil && ctx.Err() == nil && !sysfile.Exists(c.absolute(name)) {
		n.note("There is no file " + name + " yet.")
		return impact.Report{File: name, Risk: impact.Risk{Level: "low"}}, nil
	}
	n.note(report.Missing...)
	return report, err
}

type changeInput struct {
	File        string `json:"file_path"`
	Description string `json:"change_description,omitempty"`
}

type coEditsInput struct {
	File  string `json:"file_path"`
	Limit int    `json:"limit,omitempty" default:"5"`
}

type coEdit struct {
	File  string         `json:"file_path"`
	Count int            `json:"co_edit_count"`
	Last  oldrecord.Time `json:"last_co_edited"`
}

type coEdits struct {
	File        string   `json:"file_path"`
	Suggestions []coEdit `json:"suggestions"`
	Message     string   `json:"message"`
	noted
}

func partnersOf(report impact.Report) (all []coEdit) {
	for _, p := range report.ChangesWith {
		all = append(all, coEdit{p.Path, max(p.Commits, p.Conversations), dayOf(p.Last)})
	}
	return all
}

func (c call) getCoEdits(ctx context.Context, in coEditsInput) (out coEdits, err error) {
	report, err := c.impactOf(ctx, in.File, &out.noted)
	out.File, out.Suggestions = in.File, fitting(&out.noted, partnersOf(report), in.Limit)
	if out.Message = "See whether these need a change too."; len(report.ChangesWith) == 0 {
		out.Message = "No file has changed together with this one twice."
	}
	return out, err
}
