package learn

import (
	"context"

	"worldmodel/internal/project"
	"worldmodel/internal/store"
)

// Preview says what Apply would make of drafts, and stores nothing.
func Preview(ctx context.Context, p project.Project, env project.Env, drafts []Draft) ([]Outcome, error) {
	drafts, outcomes := vet(ctx, p, env, Teaching{Drafts: drafts}.redacted().Drafts)
	var book shelf
	err := store.Read(ctx, p.Store, func(r *store.Reader) (err error) {
		book.all, err = r.Learned()
		return err
	})
	for _, draft := range drafts {
		outcomes = append(outcomes, book.admit(draft))
	}
	return outcomes, err
}
