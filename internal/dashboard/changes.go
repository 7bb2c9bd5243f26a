package dashboard

import (
	"cmp"
	"context"
	"slices"
	"time"

	"worldmodel/internal/history"
	"worldmodel/internal/learn"
	"worldmodel/internal/learned"
	"worldmodel/internal/project"
	"worldmodel/internal/standing"
	"worldmodel/internal/store"
	"worldmodel/internal/truth"
	"worldmodel/internal/tuning"
)

func (s *Server) getChanges(r *request) (any, error) {
	var log history.Log
	err := s.read(r, func(db *store.Reader) (err error) {
		log, err = history.ReadLog(db, "", r.reach())
		return err
	})
	return paged(r, log.Operations, same), err
}

// changing makes a route of a change. Its answer names the change's entry in the ledger, or 0 if all was so already.
func changing(change func(*Server, *request) error) func(*Server, *request) (any, error) {
	return func(s *Server, r *request) (any, error) {
		if s.ReadOnly {
			return nil, fail(readOnly, "this dashboard was started with --read-only; start it without, to make changes")
		}
		s.changing.Lock()
		defer s.changing.Unlock()
		r.ctx = context.WithoutCancel(r.ctx) // a tab that closes leaves no change half made
		before, err := s.lastOwnOperation(r)
		if err != nil {
			return nil, err
		}
		if err := change(s, r); err != nil {
			return nil, classify(err, refused)
		}
		after, err := s.lastOwnOperation(r)
		if err != nil || after <= before { // a change that was made is not reported as a failure
			after = 0
		}
		return object{"operation": after}, nil
	}
}

func (s *Server) lastOwnOperation(r *request) (number uint64, err error) {
	const recent = 50
	err = s.read(r, func(db *store.Reader) error {
		operations, err := db.Operations(recent)
		if i := slices.IndexFunc(operations, func(o store.Operation) bool { return o.Who == who }); i >= 0 {
			number = operations[i].Number
		}
		return err
	})
	return number, err
}

func (s *Server) write(ctx context.Context, dir project.Store, change func(*store.Writer) error) error {
	ctx, cancel := s.patient(ctx)
	defer cancel()
	return store.Write(ctx, dir, func(w *store.Writer) error {
		if err := change(w); err != nil {
			return err
		}
		_ = w.Maintain() // the change is made, and doctor reports why
		return nil
	})
}

// amend is write for a change to what the store must already hold, so that a slip makes no store.
func (s *Server) amend(r *request, change func(*store.Writer) error) error {
	if !s.Project.Store.HasDatabase() {
		return fail(notFound, "nothing is stored in this project yet")
	}
	return s.write(r.ctx, s.Project.Store, change)
}

func (s *Server) decide(r *request) error {
	var body struct{ Rule, Memory, Decision, Version string }
	if err := r.decode(&body); err != nil {
		return err
	}
	accepts := body.Decision == "accept"
	if (body.Rule == "") == (body.Memory == "") || !accepts && body.Decision != "reject" {
		return fail(badRequest, `give the id of one rule or one memory, and the decision "accept" or "reject"`)
	}
	if body.Memory != "" {
		decide := (*store.Writer).Reject
		if accepts {
			decide = (*store.Writer).Accept
		}
		return s.amend(r, func(w *store.Writer) error {
			if err := memoryIsAsShown(&w.Reader, body.Memory, body.Version); err != nil {
				return err
			}
			_, err := decide(w, who, []string{body.Memory})
			return err
		})
	}
	ctx, cancel := s.patient(r.ctx)
	defer cancel()
	review := learn.Review{Project: s.Project, Env: s.Env, Who: who}
	review.AsShown = func(db *store.Reader) error { return ruleIsAsShown(db, body.Rule, body.Version) }
	if accepts {
		_, err := review.Accept(ctx, []string{body.Rule})
		return err
	}
	_, err := review.Reject(ctx, []string{body.Rule})
	return err
}

func memoryIsAsShown(db *store.Reader, id, version string) error {
	m, err := db.Memory(id)
	if err != nil {
		return err
	}
	now, err := heldMemory(m)
	return cmp.Or(err, now.isAsShown(version))
}

func ruleIsAsShown(db *store.Reader, id, version string) error {
	all, err := db.Learned()
	if i := slices.IndexFunc(all, func(r learned.Rule) bool { return r.Rule.ID == id }); i >= 0 {
		return proposal(all[i]).isAsShown(version)
	}
	return cmp.Or(err, fail(notFound, "no learned rule has the id %.100q", id))
}

func (w waiting) isAsShown(version string) error {
	if version != "" && version != w.Version {
		return learn.ErrChanged
	}
	return nil
}

func (s *Server) setStanding(r *request) error {
	var body struct{ Rule, Action string }
	if err := r.decode(&body); err != nil {
		return err
	}
	to, isKnown := map[string]standing.Standing{"confirm": standing.Confirmed, "mute": standing.Muted, "reset": standing.AsWritten}[body.Action]
	if !isKnown || body.Rule == "" {
		return fail(badRequest, `give the id of a rule, and the action "confirm", "mute" or "reset"`)
	}
	_, err := tuning.Tuner{Project: s.Project, Env: s.Env, Who: who, Write: s.write}.Set(r.ctx, body.Rule, to, body.Action)
	return err
}

func (s *Server) resolve(r *request) error {
	var body struct{ A, B, Keep string }
	if err := r.decode(&body); err != nil {
		return err
	}
	strategy := map[string]truth.Strategy{"a": truth.SupersedeB, "b": truth.SupersedeA, "both": truth.KeepBoth}[body.Keep]
	if strategy == "" || body.A == "" || body.B == "" {
		return fail(badRequest, `give the ids a and b, and keep "a", "b" or "both"`)
	}
	return s.amend(r, func(w *store.Writer) error {
		if err := stillContradict(&w.Reader, body.A, body.B); err != nil {
			return err
		}
		result, err := truth.Resolve(&w.Reader, truth.Request{IDs: []string{body.A, body.B}, Strategy: strategy}, w.Now())
		if err != nil {
			return err
		}
		return result.Apply(w, who)
	})
}

// stillContradict takes the pair in either order.
func stillContradict(db *store.Reader, one, other string) error {
	a, aErr := db.Memory(one)
	b, bErr := db.Memory(other)
	if err := cmp.Or(aErr, bErr); err != nil {
		return err
	}
	_, forwards := truth.Recheck(a, b, time.Now())
	if _, backwards := truth.Recheck(b, a, time.Now()); !forwards && !backwards {
		return fail(refused, "these two do not contradict each other now, so both stay; `world-model resolve` settles any pair")
	}
	return nil
}

func (s *Server) undo(r *request) error {
	var body struct{ Operation uint64 }
	if err := r.decode(&body); err != nil {
		return err
	}
	if body.Operation == 0 {
		return fail(badRequest, "give the number of an operation")
	}
	return s.amend(r, func(w *store.Writer) error { return history.Undo(w, body.Operation, who) })
}
