package learn

import (
	"cmp"
	"context"
	"slices"

	"worldmodel/internal/examples"
	"worldmodel/internal/learned"
	"worldmodel/internal/project"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/rules"
	"worldmodel/internal/standing"
	"worldmodel/internal/terminal"
)

func (t Teaching) redacted() Teaching {
	t.Drafts, t.Facts, t.Retirements = slices.Clone(t.Drafts), slices.Clone(t.Facts), slices.Clone(t.Retirements)
	for i, draft := range t.Drafts {
		t.Drafts[i] = Draft{learned.Fitted(draft.Rule), draft.Evidence.Fitted(), learned.Line(draft.Doubt)}
	}
	for i := range t.Facts {
		t.Facts[i], _ = t.Facts[i].Redacted()
	}
	for i := range t.Retirements {
		t.Retirements[i].Why = learned.Line(t.Retirements[i].Why)
	}
	return t
}

// vet returns the drafts that go to the store, with a doubt on each that fails its examples, and what became of the others.
func vet(ctx context.Context, p project.Project, env project.Env, drafts []Draft) (sound []Draft, others []Outcome) {
	if len(drafts) == 0 {
		return nil, nil
	}
	written := stoppingRules(p, env)
	for _, draft := range drafts {
		rule := &draft.Rule
		rule.ID = idOf(*rule)
		covering := slices.IndexFunc(written, func(r rules.Rule) bool { return covers(r, *rule) && reaches(r, *rule) })
		switch err := learned.Check(*rule); {
		case err != nil:
			others = append(others, Outcome{Kind: Refused, Text: rule.Message, Why: err.Error()})
		case covering >= 0:
			others = append(others, Outcome{Kind: Known, ID: written[covering].ID, Text: written[covering].Message})
		default:
			draft.Doubt = cmp.Or(failedExample(ctx, p, env, *rule), conflict(*rule, written), draft.Doubt)
			sound = append(sound, draft)
		}
	}
	return sound, others
}

// stoppingRules returns the written rules that neither only warn nor are muted.
func stoppingRules(p project.Project, env project.Env) (stopping []rules.Rule) {
	standings, _ := standing.Read(p.Store) // if they are damaged, hooks mute nothing either
	for _, r := range rulefile.Load(p, env).Rules() {
		if r = standings.Apply(r); r.Enforce != rules.Muted && r.Level() != rules.Warn {
			stopping = append(stopping, r)
		}
	}
	return stopping
}

// conflict names a written rule that forbids the command which a draft asks for: together they would leave the agent no way.
func conflict(draft rules.Rule, written []rules.Rule) string {
	if len(draft.ForbidCommand) == 0 {
		return ""
	}
	for _, good := range draft.Good {
		wanted := rules.Rule{ForbidCommand: []string{good}, Paths: draft.Paths}
		if at := slices.IndexFunc(written, func(r rules.Rule) bool { return covers(r, wanted) && reaches(r, wanted) }); at >= 0 {
			return learned.Line("it asks for `" + good + "`, which the rule " + written[at].ID + " forbids")
		}
	}
	return ""
}

// failedExample describes the first of a rule's own examples that it gets wrong, or returns "".
func failedExample(ctx context.Context, p project.Project, env project.Env, rule rules.Rule) string {
	for _, result := range examples.Run(ctx, p, env, []rules.Rule{rule}, nil).Rules {
		for _, example := range result.Examples {
			if !example.Passed {
				return learned.Line("its " + example.Kind + " example `" + terminal.Flat(example.Text, 80) + "` fails: " + example.Why)
			}
		}
	}
	return ""
}
