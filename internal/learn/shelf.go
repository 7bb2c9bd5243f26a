package learn

import (
	"slices"
	"strconv"

	"worldmodel/internal/learned"
	"worldmodel/internal/rules"
)

// shelf is the learned rules while one teaching is applied to them.
type shelf struct {
	all     []learned.Rule
	touched []int
}

func (s *shelf) put(i int, r learned.Rule) {
	if s.all[i] = r; !slices.Contains(s.touched, i) {
		s.touched = append(s.touched, i)
	}
}

func (s *shelf) changed() (all []learned.Rule) {
	for _, i := range s.touched {
		all = append(all, s.all[i])
	}
	return all
}

func (s *shelf) retire(retirement Retirement) []Outcome {
	i := slices.IndexFunc(s.all, func(r learned.Rule) bool { return r.Rule.ID == retirement.ID && r.State != learned.Ended })
	if i < 0 {
		return nil
	}
	r := s.all[i]
	r.State, r.Why = learned.Ended, retirement.Why
	s.put(i, r)
	return []Outcome{outcomeOf(Retired, r)}
}

// find returns the rule that a draft gives again, or -1. An agent's is never that rule, or its exceptions would enter the user's.
func (s *shelf) find(draft rules.Rule) int {
	if i := slices.IndexFunc(s.all, func(r learned.Rule) bool { return r.Rule.ID == draft.ID }); i >= 0 {
		return i
	}
	return slices.IndexFunc(s.all, func(r learned.Rule) bool {
		return r.State == learned.Active && r.Rule.Origin != rules.Agent && joins(r.Rule, draft)
	})
}

func (s *shelf) add(fresh learned.Rule, kind Kind) Outcome {
	if len(s.all) >= learned.MaxRules {
		return Outcome{Kind: Refused, Text: fresh.Rule.Message, Why: "the store holds " + strconv.Itoa(learned.MaxRules) + " learned rules, which is its limit"}
	}
	s.all = append(s.all, fresh)
	s.put(len(s.all)-1, fresh)
	return outcomeOf(kind, fresh)
}

func (s *shelf) admit(draft Draft) Outcome {
	fresh := learned.Rule{Rule: draft.Rule, State: learned.Active, At: draft.Evidence.At}.With(draft.Evidence)
	kind := Learned
	if draft.Doubt != "" {
		fresh.State, fresh.Why, kind = learned.Proposed, draft.Doubt, Queued
	}
	if draft.Rule.Origin == rules.Agent {
		return s.admitAgents(fresh, kind)
	}
	i := s.find(draft.Rule)
	if i < 0 {
		return s.add(fresh, kind)
	}

	had := s.all[i]
	// Only the user's own word brings back what the user has ended, and what is in doubt changes no rule that acts.
	isUsersWord := draft.Doubt == "" && draft.Rule.Origin == rules.Correction
	switch {
	case had.Knows(draft.Evidence), had.State == learned.Ended && !isUsersWord, had.State == learned.Active && draft.Doubt != "":
		return outcomeOf(Known, had)
	case had.State == learned.Ended:
		had = fresh
	case had.State == learned.Proposed && draft.Doubt != "":
		had, kind = had.With(draft.Evidence), Known
	case had.State == learned.Proposed:
		fresh.Evidence = had.With(draft.Evidence).Evidence
		had = fresh
	default:
		wider := merged(had.Rule, draft.Rule)
		if had, kind = had.With(draft.Evidence), Strengthened; learned.Check(wider) == nil {
			had.Rule = wider
		}
		if isUsersWord {
			had.Rule.Origin = rules.Correction
		}
	}
	s.put(i, had)
	return outcomeOf(kind, had)
}
