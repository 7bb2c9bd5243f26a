package consult

import (
	"context"
	"slices"

	"worldmodel/internal/learned"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
)

// unreadAdvice returns the sentences of instruction files that the grammar left as advice, and that no model has read.
func unreadAdvice(all []rules.Rule, read []string) (items []item) {
	read = slices.Clone(read)
	for _, rule := range all {
		if rule.Origin == rules.Prose && rule.IsAdvice() && !slices.Contains(read, rule.ID) {
			read = append(read, rule.ID)
			items = append(items, item{Words: rule.Message, advice: &rule, Evidence: learned.Evidence{Occasion: "advice " + rule.ID, File: rule.Source.File}})
		}
	}
	return items
}

// WaitingAdvice is Waiting for the advice among some rules.
func WaitingAdvice(store project.Store, all []rules.Rule) (questions []string) {
	for _, it := range unreadAdvice(all, readLedger(store).Advised) {
		questions = append(questions, it.question())
	}
	return questions
}

// Advice reads the advice among some rules into the review queue. A later call goes on where this one stops.
func (s *Session) Advice(ctx context.Context, all []rules.Rule, report func(Result)) {
	for _, it := range unreadAdvice(all, s.ledger.Advised) {
		if len(s.models) == 0 || ctx.Err() != nil {
			return
		}
		result := s.read(ctx, it)
		if result.Err == nil {
			s.ledger.Advised = append(s.ledger.Advised, it.advice.ID)
			s.ledger.write(s.project.Store)
		}
		report(result)
	}
}
