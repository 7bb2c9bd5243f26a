// Package teach stores lessons, and proposes a rule for one that was needed again.
package teach

import (
	"context"
	"strings"

	"worldmodel/internal/learn"
	"worldmodel/internal/learned"
	"worldmodel/internal/lesson"
	"worldmodel/internal/memory"
	"worldmodel/internal/outcome"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
)

const doubt = "the same failure had the same cure twice, which may be chance"

// Store returns the lines for the user. A lesson with a new cure takes the place of the old one about its error.
func Store(ctx context.Context, p project.Project, env project.Env, batch lesson.Batch) (news []string, err error) {
	published, _ := lesson.Read(p.Store) // without it, a lesson that recurs only counts as new
	teaching, latest := learn.Teaching{Who: batch.Harness}, map[string]lesson.Entry{}
	for _, l := range batch.Lessons {
		signature := outcome.Signature(l.Sign)
		known, found := latest[signature]
		if !found {
			known, _ = published.Find(signature)
		}
		if known.Cure != l.Cure() {
			latest[signature] = lesson.Entry{Cure: l.Cure(), Failed: l.Failed}
			teaching.Facts = append(teaching.Facts, memoryOf(l, signature, batch))
		} else if rule, ok := preventing(l); ok && known.Failed != l.Failed {
			teaching.Drafts = append(teaching.Drafts, learn.Draft{Rule: rule, Doubt: doubt, Evidence: learned.Evidence{
				Occasion: l.Failed, At: l.At, Harness: batch.Harness, Session: batch.Session, Quote: l.Text(),
			}})
		}
	}
	outcomes, err := learn.Apply(ctx, p, env, teaching)
	for _, o := range outcomes {
		if line := o.Announcement(batch.Command); line != "" {
			news = append(news, line)
		}
	}
	return news, err
}

func memoryOf(l lesson.Lesson, signature string, batch lesson.Batch) memory.Memory {
	return memory.Memory{
		Text: l.Text(), Kind: memory.Lesson, Key: memory.ErrorKey + signature, Ref: l.Cure(), At: l.At.UTC(), AssertedBy: batch.Harness,
		EvidenceType: memory.FromFailure, Evidence: []memory.Evidence{{Session: batch.Session, Event: l.Failed}, {Session: batch.Session, Event: l.Passed}},
	}
}

// preventing gives advice where no pattern tells the failing command from the good one, and nothing for a cure by edits.
func preventing(l lesson.Lesson) (rules.Rule, bool) {
	rule := rules.Rule{Origin: rules.Failure}
	switch {
	case l.Forbid != "":
		rule.Message, rule.ForbidCommand = "`"+l.Forbid+"` fails here; `"+l.Instead+"` works.", []string{l.Forbid}
		rule.Bad, rule.Good = []string{l.Command}, []string{l.Instead}
	case l.Before != "":
		rule.Message = "Run `" + strings.Join(l.RunFirst, " && ") + "` before `" + l.Before + "`."
		rule.Before, rule.RunFirst = []string{l.Before}, l.RunFirst
	case l.Instead != "":
		rule.Message = "Run `" + l.Instead + "`, not `" + l.Command + "`."
	case len(l.Files) == 0:
		rule.Message = "Run `" + strings.Join(l.Commands, " && ") + "` before `" + l.Command + "`."
	}
	return rule, rule.Message != ""
}
