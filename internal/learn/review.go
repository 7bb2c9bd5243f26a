package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"worldmodel/internal/learned"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
	"worldmodel/internal/store"
)

// Review makes the user's decisions on learned rules. Each is one operation, which changes all its rules or none.
type Review struct {
	Project project.Project
	Env     project.Env
	Who     string
	// AsShown, if set, fails unless the rules are as the user saw them. It is asked again within the write, since an
	// agent may be at work meanwhile.
	AsShown func(*store.Reader) error
}

// ErrChanged is for AsShown to return.
var ErrChanged = errors.New("this has changed since it was shown, so nothing was decided; read it again")

// List returns every learned rule, oldest first.
func (v Review) List(ctx context.Context) (all []learned.Rule, err error) {
	err = store.Read(ctx, v.Project.Store, func(r *store.Reader) error {
		all, err = r.Learned()
		return err
	})
	return all, err
}

// Accept lets rules act. With no ids it takes all that wait, but for those that fail their examples.
func (v Review) Accept(ctx context.Context, ids []string) ([]learned.Rule, error) {
	return v.change(ctx, "accept", ids, func(r *learned.Rule) error {
		failure := failedExample(ctx, v.Project, v.Env, r.Rule)
		switch {
		case failure == "":
			r.State, r.Why = learned.Active, ""
		case len(ids) == 0:
			r.Why = failure
		default:
			return fmt.Errorf("%s cannot act, because %s; mend the rule or the example with `world-model review edit %[1]s`", r.Rule.ID, failure)
		}
		return nil
	})
}

// Reject is End at the user's no.
func (v Review) Reject(ctx context.Context, ids []string) ([]learned.Rule, error) {
	return v.End(ctx, "reject", "it was rejected", ids)
}

// End stops rules from acting or waiting. With no ids it takes all that wait.
func (v Review) End(ctx context.Context, action, why string, ids []string) ([]learned.Rule, error) {
	return v.change(ctx, action, ids, func(r *learned.Rule) error {
		r.State, r.Why = learned.Ended, why
		return nil
	})
}

// Edit changes a rule's keys. One that acts must go on passing its examples.
func (v Review) Edit(ctx context.Context, id string, edit func(rules.Rule) rules.Rule) ([]learned.Rule, error) {
	return v.change(ctx, "edit", []string{id}, func(r *learned.Rule) error {
		r.Rule = learned.Fitted(edit(r.Rule))
		if err := learned.Check(r.Rule); err != nil {
			return err
		}
		switch failure := failedExample(ctx, v.Project, v.Env, r.Rule); {
		case failure != "" && r.State == learned.Active:
			return fmt.Errorf("%s was left as it is, because then %s; give new examples with --bad and --good, or '' for none", id, failure)
		case failure != "":
			r.Why = failure
		case r.State == learned.Proposed:
			r.Why = "it was edited, and is not yet accepted"
		}
		return nil
	})
}

func (v Review) change(ctx context.Context, action string, ids []string, change func(*learned.Rule) error) (changed []learned.Rule, err error) {
	look := func(r *store.Reader) error {
		if v.AsShown != nil {
			if err := v.AsShown(r); err != nil {
				return err
			}
		}
		all, err := r.Learned()
		if err == nil {
			changed, err = choose(all, ids)
		}
		return err
	}
	// Looking first keeps a slip from making a store.
	if err := store.Read(ctx, v.Project.Store, look); err != nil || len(changed) == 0 {
		return nil, err
	}
	err = store.Write(ctx, v.Project.Store, func(w *store.Writer) error {
		if err := look(&w.Reader); err != nil {
			return err
		}
		for i := range changed {
			if err := change(&changed[i]); err != nil {
				return err
			}
		}
		return w.PutLearned(action, v.Who, changed)
	})
	return changed, err
}

func choose(all []learned.Rule, ids []string) ([]learned.Rule, error) {
	for _, id := range ids {
		if !slices.ContainsFunc(all, func(r learned.Rule) bool { return r.Rule.ID == id }) {
			return nil, fmt.Errorf("no learned rule has the id %.100q; `world-model review --all` lists the ids", id)
		}
	}
	return slices.DeleteFunc(all, func(r learned.Rule) bool {
		return !slices.Contains(ids, r.Rule.ID) && (len(ids) > 0 || r.State != learned.Proposed)
	}), nil
}
