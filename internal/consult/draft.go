package consult

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/action"
	"worldmodel/internal/learn"
	"worldmodel/internal/learned"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

const (
	storeWait  = 5 * time.Second
	maxExample = 600 // bytes; learn drops a longer one
	// staleAfter is when the user may well have changed their mind.
	staleAfter = 24 * time.Hour
)

// teach puts the proposals to the proof that every learned rule has to pass.
func (it item) teach(ctx context.Context, proposals []proposal, p project.Project, env project.Env) (refused []learn.Outcome, err error) {
	teaching := learn.Teaching{Who: "model"}
	for _, proposal := range proposals {
		if draft, fault := it.draft(proposal, p, env); fault == "" {
			teaching.Drafts = append(teaching.Drafts, draft)
		} else {
			refused = append(refused, learn.Outcome{Kind: learn.Refused, Text: it.Words, Why: fault})
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeWait)
	defer cancel()
	outcomes, err := learn.Apply(ctx, p, env, teaching)
	return append(outcomes, refused...), err
}

// draft makes a rule of a proposal, or says why it is none. The message is the user's words, so the agent is never
// briefed with a model's.
func (it item) draft(from proposal, p project.Project, env project.Env) (draft learn.Draft, fault string) {
	rule := rules.Rule{Message: it.Words, Origin: rules.Model, Paths: from.Paths, Except: from.Except, Bad: usable(from.Bad), Good: usable(from.Good)}
	switch from.Kind {
	case "forbid_command":
		rule.ForbidCommand = from.Patterns
	case "forbid":
		rule.Forbid = from.Patterns
	case "forbid_import":
		rule.ForbidImport = from.Patterns
	case "forbid_write":
		rule.ForbidWrite = from.Patterns
	case "forbid_read":
		rule.ForbidRead = from.Patterns
	}
	if it.advice != nil && len(it.advice.Paths) > 0 { // its file has no say elsewhere
		rule.Paths, rule.Except = it.advice.Paths, slices.Concat(it.advice.Except, rule.Except)
	}
	named := rule
	named.ID = "draft"
	switch err := learned.Check(named); {
	case rule.IsAdvice():
		return draft, "the model's rule forbids nothing"
	case len(rule.Bad) == 0:
		return draft, "the model's rule has no bad example"
	case err != nil:
		return draft, "the model's rule is not sound: " + err.Error()
	}

	draft = learn.Draft{Rule: rule, Evidence: it.Evidence}
	draft.Evidence.Quote = it.Words
	stopped, example := it.lastStopped(named, p, env)
	if example != "" {
		draft.Rule.Bad = append([]string{example}, slices.DeleteFunc(rule.Bad, func(bad string) bool { return bad == example })...)
		draft.Evidence.File, draft.Evidence.Before = cmp.Or(stopped.Changed, stopped.Read), example
	}
	draft.Doubt = it.doubt(from, draft.Rule, stopped, example)
	if draft.Doubt == "" && it.isOvertaken(p.Store) {
		draft.Doubt = "a model drafted it, and you have allowed something since you wrote this"
	}
	return draft, ""
}

func usable(examples []string) []string {
	return slices.DeleteFunc(slices.Clone(examples), func(text string) bool { return strings.TrimSpace(text) == "" || len(text) > maxExample })
}

// doubt says why a draft has to wait for review, or returns "".
func (it item) doubt(from proposal, rule rules.Rule, stopped deed, example string) string {
	if it.advice != nil {
		return "a model drafted it from " + it.advice.Source.String()
	}
	said := wordsOf(it.Words)
	for _, pattern := range from.Patterns {
		quoted := "`" + terminal.Flat(pattern, 80) + "`"
		if !isNamed(pattern, it.Words) {
			return "a model drafted it, and your words do not name " + quoted
		}
		if goesOn(wordsOf(pattern), said, wordsOf(stopped.Ran+" "+stopped.New)) {
			return "a model drafted it, and " + quoted + " may be wider than what you named"
		}
	}
	isLike := func(d deed) bool {
		return map[string]string{"forbid_command": d.Ran, "forbid_read": d.Read, "forbid_write": d.Changed, "forbid": d.New, "forbid_import": d.New}[from.Kind] != ""
	}
	switch {
	case example == "" && slices.ContainsFunc(it.Deeds, isLike):
		return "a model drafted it, and it would not have stopped what the agent had just done"
	case len(rule.Good) == 0:
		return "a model drafted it, with no example of what is still allowed"
	case time.Since(it.Evidence.At) > staleAfter:
		return "a model drafted it from words that were more than a day old"
	}
	return ""
}

// wordsOf keeps to ASCII, so that a name is found in a language that has no spaces.
func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '_' })
}

// isNamed reports whether text has each word of a pattern, or all of one that has no words.
func isNamed(pattern, text string) bool {
	words, said := wordsOf(pattern), wordsOf(text)
	if len(words) == 0 { // stars alone are emphasis in a prompt, and every file in a glob
		return strings.Trim(pattern, "*/. ") != "" && strings.Contains(text, pattern)
	}
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(said, word) })
}

// goesOn reports whether the user's words and the deed follow a pattern with the same word, as "git" with "push".
func goesOn(pattern, said, done []string) bool {
	following := func(words []string) (next []string) {
		for i := len(pattern); i < len(words); i++ {
			if slices.Equal(words[i-len(pattern):i], pattern) {
				next = append(next, words[i])
			}
		}
		return next
	}
	inDeed := following(done)
	return len(pattern) > 0 && slices.ContainsFunc(following(said), func(word string) bool { return slices.Contains(inDeed, word) })
}

// lastStopped returns the last deed that breaks a rule, and that deed as a bad example. We judge this, not the model.
func (it item) lastStopped(rule rules.Rule, p project.Project, env project.Env) (deed, string) {
	set := rules.NewSet([]rules.Rule{rule})
	for _, d := range slices.Backward(it.Deeds) {
		done := d.action(p, env)
		for _, violation := range set.Check(done, rules.Scope{Root: p.Root, Home: env.Home()}) {
			if examples := usable(examplesOf(violation, d, done)); len(examples) > 0 {
				return d, examples[0]
			}
		}
	}
	return deed{}, ""
}

// examplesOf returns the ways to quote a violation, the best first.
func examplesOf(v rules.Violation, d deed, done action.Action) (examples []string) {
	switch {
	case len(v.Rule.ForbidCommand) > 0:
		return []string{d.Ran}
	case len(v.Rule.ForbidWrite)+len(v.Rule.ForbidRead) > 0:
		return []string{v.Path}
	}
	for _, change := range done.Changes {
		if lines := strings.Split(change.After, "\n"); strings.HasSuffix(filepath.ToSlash(change.Path), v.Path) && 0 < v.Line && v.Line <= len(lines) {
			examples = append(examples, change.After, lines[v.Line-1])
		}
	}
	return examples
}
