package hooks

import (
	"errors"
	"slices"
	"time"

	"worldmodel/internal/action"
	"worldmodel/internal/conversation"
	"worldmodel/internal/handover"
	"worldmodel/internal/protect"
	"worldmodel/internal/rules"
	"worldmodel/internal/sysfile"
)

const protectWait = 3 * time.Second

// protection returns what a call takes away of the rules, our hook entries and the store, as breaches of the built-in
// rule. The books of the shares must be open.
func (r *run) protection(whole action.Action, shares []*share) []rules.Violation {
	concerned := len(protect.Orders(whole.Commands)) > 0 || r.mayTouchSettings(shares)
	var roots []string
	for _, s := range shares {
		if r.isProtected(s.at) && r.mayTouchRules(s.at, shares) {
			roots = append(roots, s.at.Root)
		}
	}
	if !concerned && len(roots) == 0 || r.conversation("").Marks().Has(conversation.Allowed, protect.RuleID) {
		return nil
	}
	reply, err := r.judge(whole, roots)
	if err != nil {
		r.fault(errors.New("a change to the rules or hooks could not be judged: " + err.Error()))
	}
	// After a failure the list is empty, so that a project too large to search does not hold up each edit of a page.
	for _, root := range roots {
		if store := r.workingStore(r.placeOf(root)); store != "" {
			protect.ListOf(store, root).Write(reply.Sources[root], r.Now)
		}
	}
	rule := protect.Rule()
	rule.Enforce = reply.Level
	var found []rules.Violation
	for _, loss := range reply.Losses {
		found = append(found, rules.Violation{Rule: rule, Path: loss.Path, Line: loss.Line, What: loss.What})
	}
	return found
}

// isProtected reports whether a place is the conversation's project, in any worktree, or a part of it.
// A conversation that is in no project has all those below its folder.
func (r *run) isProtected(at *place) bool {
	return at.Root != "" && (at == r.home || at.CommonDir != "" && sysfile.Host.Same(at.CommonDir, r.home.CommonDir) ||
		(at.Submodule || r.home.Root == "") && protect.Holds(r.home.dir, at.Root))
}

func anyChange(shares []*share, test func(*action.Change) bool) bool {
	for _, s := range shares {
		for i := range s.Changes {
			if test(&s.Changes[i]) {
				return true
			}
		}
	}
	return false
}

func (r *run) mayTouchSettings(shares []*share) bool {
	return anyChange(shares, func(change *action.Change) bool {
		return protect.Reaches(change, string(r.home.Store)) || protect.MayBeSetting(change, r.Env)
	})
}

func (r *run) mayTouchRules(at *place, shares []*share) bool {
	touches := func(path string) bool {
		return anyChange(shares, func(change *action.Change) bool { return protect.Reaches(change, path) })
	}
	if touches(at.RulesFile()) {
		return true
	}
	for _, book := range at.books {
		for path := range book.Sources {
			if touches(path) {
				return true
			}
		}
	}
	// The books of the folders that the call touches do not show what the instructions of other folders import.
	mayBeImported := anyChange(shares, func(change *action.Change) bool {
		return protect.MayBeImported(change) && protect.Holds(at.Root, change.Path)
	})
	if !mayBeImported || r.workingStore(at) == "" {
		return false
	}
	listed, ok := protect.ListOf(r.workingStore(at), at.Root).Read(r.Now)
	return !ok || slices.ContainsFunc(listed, touches)
}

func (r *run) judge(whole action.Action, roots []string) (reply protect.Reply, err error) {
	if r.compilerHangs {
		return reply, handover.ErrTooSlow
	}
	request := protect.Request{Harness: r.Harness.Name, Roots: roots, Commands: whole.Commands}
	for _, change := range whole.Changes {
		request.Changes = append(request.Changes, protect.Change{Change: change, Before: []byte(change.Before), After: []byte(change.After)})
	}
	err = r.askChild(request, &reply, protectWait, r.home.dir, handover.Protect)
	return reply, err
}
