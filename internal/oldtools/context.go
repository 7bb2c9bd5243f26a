package oldtools

import (
	"cmp"
	"context"

	"worldmodel/internal/anchor"
	"worldmodel/internal/memory"
	"worldmodel/internal/oldrecord"
	"worldmodel/internal/store"
)

type actionInput struct {
	File string `json:"file_path"`
	Type string `json:"action_type" enum:"edit create delete refactor"`
}

type ruleInContext struct {
	Rule        string `json:"rule"`
	Type        string `json:"type"`
	Severity    string `json:"severity"`
	Description string `json:"description"`
	Count       int    `json:"violation_count"`
}

type decisionInContext struct {
	Type      string         `json:"type"`
	At        oldrecord.Time `json:"timestamp"`
	Reasoning oldrecord.Text `json:"reasoning"`
}

type factInContext struct {
	Text       string  `json:"text"`
	Path       string  `json:"evidence_path"`
	Confidence float64 `json:"confidence"`
}

type actionContext struct {
	File        string              `json:"file_path"`
	Type        string              `json:"action_type"`
	Constraints []ruleInContext     `json:"constraints"`
	Decisions   []decisionInContext `json:"recent_decisions"`
	Bugs        []bug               `json:"recent_bugs"`
	Partners    []coEdit            `json:"co_edit_files"`
	Facts       []factInContext     `json:"related_facts"`
	risk
	noted
}

func (c call) getContextForAction(ctx context.Context, in actionInput) (out actionContext, err error) {
	report, err := c.impactOf(ctx, in.File, &out.noted)
	if err != nil {
		return out, err
	}
	book, bookErr := c.rulebook(ctx)
	constraints := book.constraints(c.bearsOn(report.File))
	for _, r := range constraints {
		out.Constraints = append(out.Constraints, ruleInContext{r.Name, r.Type, r.Severity, r.Description, r.Count})
	}
	decisions, decisionsErr := c.decisions(ctx, oldrecord.DecisionFilter{File: report.File})
	for _, d := range decisions {
		if string(d.File) == report.File {
			out.Decisions = append(out.Decisions, decisionInContext{d.Type, d.At, oldrecord.Text(short(string(d.Reasoning)))})
		}
	}
	facts, factsErr := c.factsOfFile(ctx, report.File)
	out.File, out.Type, out.risk = in.File, in.Type, c.riskOf(report, constraints, &out.noted)
	out.Constraints, out.Decisions = fitting(&out.noted, out.Constraints, maxListed), fitting(&out.noted, out.Decisions, maxInContext)
	out.Partners, out.Facts = fitting(&out.noted, partnersOf(report), maxInContext), fitting(&out.noted, facts, maxFacts)
	out.Bugs, err = c.bugsOf(ctx, report, maxInContext)
	return out, cmp.Or(bookErr, decisionsErr, factsErr, err)
}

// factsOfFile leaves out the decisions and the fixes, which have lists of their own.
func (c call) factsOfFile(ctx context.Context, file string) (all []factInContext, err error) {
	err = c.read(ctx, func(r *store.Reader) error {
		memories, err := r.Listed(memory.OfFile(file), maxItems)
		tree := anchor.In(c.project.Root)
		for _, m := range memories {
			if err == nil && len(all) < maxFacts && m.Kind != memory.Decision && m.EvidenceType != memory.BugFix && !m.IsUnbriefed() && !m.IsBlank() {
				var f oldrecord.Fact
				f, err = c.factOf(r, m)
				all = append(all, factInContext{short(marked(f.Text, tree.Stale(m.Anchors))), cmp.Or(f.EvidencePath, file), f.Confidence})
			}
		}
		return err
	})
	return all, err
}
