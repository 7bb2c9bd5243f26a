// Package compare says what one list of rules stops and another does not. It makes calls that break each old rule and
// puts them to the new ones, through the matcher that the hook uses. So it goes by meaning however the rules are
// written, and each loss that it finds comes with a call that shows it.
package compare

import (
	"fmt"
	"slices"

	"worldmodel/internal/rules"
)

const (
	// maxProbes bounds the calls that one comparison tries. Past it, a pattern counts as kept if a rule still has it.
	maxProbes = 100_000
	// maxGaps bounds the examples for one rule.
	maxGaps = 3
)

// Loss is an old rule that stopped something which the new rules do not, or not as firmly.
type Loss struct {
	Rule  rules.Rule
	Whole bool // nothing that it stopped is stopped now
	Gaps  []Gap
}

// Gap is one call that an old rule stopped.
type Gap struct {
	Call string      // such as "adding `eval(` to src/any.ts"
	Now  rules.Level // at which the new rules stop it; "" if they do not
}

// Lost compares the rules that are enforced, each at its level. Advice and muted rules stop nothing.
func Lost(before, after []rules.Rule, scope rules.Scope) (losses []Loss) {
	after = enforced(after)
	kept := map[string]int{}
	for _, r := range after {
		kept[meaning(r)] = max(kept[meaning(r)], strength(r.Level()))
	}
	c := comparison{scope: scope, after: after, probes: maxProbes}
	for _, r := range enforced(before) {
		if kept[meaning(r)] >= strength(r.Level()) {
			continue
		}
		if loss := c.weigh(r); len(loss.Gaps) > 0 {
			losses = append(losses, loss)
		}
	}
	return losses
}

func enforced(all []rules.Rule) []rules.Rule {
	return slices.DeleteFunc(slices.Clone(all), func(r rules.Rule) bool { return r.IsAdvice() || r.Enforce == rules.Muted })
}

// meaning is the same for rules that match with the same keys.
func meaning(r rules.Rule) string {
	r.ID, r.Message, r.Enforce, r.Bad, r.Good, r.Source, r.Origin, r.Note, r.Families = "", "", "", nil, nil, rules.Source{}, "", "", nil
	return fmt.Sprintf("%#v", r)
}

// strength is higher for a firmer level, and 0 for none.
func strength(level rules.Level) int {
	if i := slices.Index(rules.Levels(), level); i >= 0 {
		return len(rules.Levels()) - i
	}
	return 0
}

type comparison struct {
	scope  rules.Scope
	after  []rules.Rule
	set    *rules.Set // of after, once it is needed
	probes int        // that are left
}

func (c *comparison) weigh(r rules.Rule) Loss {
	loss := Loss{Rule: r, Whole: true}
	for _, k := range keys() {
		for _, pattern := range *k.of(&r) {
			if len(loss.Gaps) == maxGaps && !loss.Whole {
				return loss
			}
			gap, stillStops := c.try(r, k, pattern)
			if gap.Call != "" && len(loss.Gaps) < maxGaps && !slices.Contains(loss.Gaps, gap) {
				loss.Gaps = append(loss.Gaps, gap)
			}
			loss.Whole = loss.Whole && !stillStops
			if k.isGlobs {
				break
			}
		}
	}
	return loss
}

// try returns the first gap for one pattern of a rule, and whether the new rules stop any of what it did.
func (c *comparison) try(r rules.Rule, k key, pattern string) (gap Gap, stillStops bool) {
	if c.probes <= 0 {
		return c.lookUp(r, k, pattern)
	}
	old, now := rules.NewSet([]rules.Rule{k.alone(r, pattern)}), c.setFor(r, k, pattern)
	makers := k.probes(c, r, pattern)
	places := newPlaces(r, k, c.scope)
	tried := false
	for path, ok := places.next(); ok && c.probes > 0 && (gap.Call == "" || !stillStops); path, ok = places.next() {
		for _, makeProbe := range makers {
			p := makeProbe(path)
			if c.probes--; len(old.Check(p.Action, c.scope)) == 0 {
				continue
			}
			tried = true
			var level rules.Level
			found := now.Check(p.Action, c.scope)
			for _, violation := range found {
				if strength(violation.Rule.Level()) > strength(level) {
					level = violation.Rule.Level()
				}
			}
			places.tryExceptionsOf(found)
			stillStops = stillStops || level != ""
			if gap.Call == "" && strength(level) < strength(r.Level()) {
				gap = Gap{Call: p.what, Now: level}
			}
		}
	}
	if tried {
		return gap, stillStops
	}
	return c.lookUp(r, k, pattern)
}

// lookUp is try for a pattern that no call could be made up for.
func (c *comparison) lookUp(r rules.Rule, k key, pattern string) (gap Gap, stillStops bool) {
	var level rules.Level
	for i := range c.after {
		if other := &c.after[i]; slices.Contains(*k.of(other), pattern) && strength(other.Level()) > strength(level) {
			level = other.Level()
		}
	}
	if strength(level) < strength(r.Level()) {
		gap = Gap{Call: "what " + k.name + " `" + pattern + "` matches", Now: level}
	}
	return gap, level != ""
}

// setFor returns the new rules, in the form in which key.alone gives the old one.
func (c *comparison) setFor(r rules.Rule, k key, pattern string) *rules.Set {
	if !k.waits {
		if c.set == nil {
			all := slices.Clone(c.after)
			for i := range all {
				all[i].Before, all[i].RunFirst = nil, nil
			}
			c.set = rules.NewSet(all)
		}
		return c.set
	}
	var all []rules.Rule
	for _, other := range c.after {
		switch {
		case len(other.Containing)+len(other.UnlessVia)+len(other.Paths)+len(other.Except) == 0 && c.isAmong(pattern, other.ForbidCommand):
			all = append(all, asBanOnEdits(rules.Rule{Enforce: other.Enforce}))
		case c.isAmong(pattern, other.Before) && c.waitsForAll(other, r.RunFirst):
			all = append(all, asBanOnEdits(other))
		}
	}
	return rules.NewSet(all)
}

// asBanOnEdits returns a rule that is broken by the edits after which r makes its command wait.
func asBanOnEdits(r rules.Rule) rules.Rule {
	return rules.Rule{Enforce: r.Enforce, ForbidWrite: []string{"**"}, Paths: r.Paths, Except: r.Except}
}

// isAmong reports whether running a command is running one of the patterns.
func (c *comparison) isAmong(line string, patterns []string) bool {
	if len(patterns) == 0 || slices.Contains(patterns, line) {
		return len(patterns) > 0
	}
	c.probes--
	return len(rules.NewSet([]rules.Rule{{ForbidCommand: patterns}}).Check(c.running(line, "")(c.scope.Root).Action, c.scope)) > 0
}

// waitsForAll reports whether running what a rule waits for is also running each of the commands.
func (c *comparison) waitsForAll(r rules.Rule, commands []string) bool {
	return !slices.ContainsFunc(commands, func(wanted string) bool {
		return !slices.ContainsFunc(r.RunFirst, func(run string) bool { return c.isAmong(run, []string{wanted}) })
	})
}
