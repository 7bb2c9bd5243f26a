// Package examples tries each rule on the `bad` and `good` examples that are written with it. Nothing is run or written.
package examples

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/action"
	"worldmodel/internal/foresee"
	"worldmodel/internal/project"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/rules"
	"worldmodel/internal/ruleview"
)

// Report is the outcome for some rules.
type Report struct {
	Rules   []Result `json:"rules"` // that have examples, or a fault
	Passed  int      `json:"passed"`
	Failed  int      `json:"failed"`
	Without []string `json:"without_examples"` // the ids of the enforced rules that have none
}

// Result is the outcome for one rule.
type Result struct {
	ruleview.Summary
	Examples []Example `json:"examples"`
	Fault    string    `json:"fault,omitempty"` // that keeps the rule from being enforced; it counts as one failure
}

// Example is the outcome for one example.
type Example struct {
	Kind   string `json:"kind"` // "bad" or "good"
	Text   string `json:"text"`
	Passed bool   `json:"passed"`
	As     string `json:"as"` // how it was read
	Why    string `json:"why"`
}

// Run tries the rules. Advice has nothing to try, but fails if one of the problems is what made it advice.
func Run(ctx context.Context, p project.Project, env project.Env, all []rules.Rule, problems []rulefile.Problem) Report {
	report := Report{Rules: []Result{}, Without: []string{}}
	finder := newFileFinder(ctx, p, env)
	for _, parts := range ruleview.Whole(all) {
		r := parts[0]
		fault := slices.IndexFunc(problems, func(problem rulefile.Problem) bool { return problem.Rule == r.ID && problem.File == r.Source.File })
		switch {
		case r.IsAdvice() && fault >= 0:
			report.Rules = append(report.Rules, Result{ruleview.Summarize(r), []Example{}, problems[fault].Text})
			report.Failed++
		case r.IsAdvice():
		case len(r.Bad)+len(r.Good) > 0:
			report.add(Result{Summary: ruleview.Summarize(r), Examples: best(parts, finder, env)})
		default:
			report.Without = append(report.Without, r.ID)
		}
	}
	return report
}

func (r *Report) add(result Result) {
	failed := failures(result.Examples, "")
	r.Rules, r.Passed, r.Failed = append(r.Rules, result), r.Passed+len(result.Examples)-failed, r.Failed+failed
}

// failures counts those of one kind, or of both.
func failures(all []Example, kind string) (n int) {
	for _, example := range all {
		if !example.Passed && (kind == "" || kind == example.Kind) {
			n++
		}
	}
	return n
}

// best returns the outcome in the kind of file that the examples seem to be written for: the one in which most of
// the bad ones are stopped, and then most of the good ones pass.
func best(parts []rules.Rule, finder *fileFinder, env project.Env) (found []Example) {
	set := rules.NewSet(parts)
	for _, file := range finder.filesFor(parts[0]) {
		t := trial{parts: parts, set: set, scope: finder.scope, env: env, file: file}
		t.scope.History = &rules.History{Edited: map[string]time.Time{t.scope.Absolute(file): time.Now()}}
		var tried []Example
		for _, text := range parts[0].Bad {
			tried = append(tried, t.try("bad", text))
		}
		for _, text := range parts[0].Good {
			tried = append(tried, t.try("good", text))
		}
		rank := func(all []Example) []int { return []int{failures(all, "bad"), failures(all, "good")} }
		if found == nil || slices.Compare(rank(tried), rank(found)) < 0 {
			found = tried
		}
	}
	return found
}

// trial tries one rule in one place.
type trial struct {
	parts []rules.Rule
	set   *rules.Set
	scope rules.Scope
	env   project.Env
	file  string // that holds the code, and beside which a command runs; from the root, or from ~
}

// reading is one thing that an example may stand for.
type reading struct {
	as     string
	action action.Action
}

func (t trial) try(kind, text string) Example {
	example := Example{Kind: kind, Text: text, Passed: kind == "good", Why: "the rule does not match it"}
	var ways []string
	for _, reading := range t.readings(text) {
		found := slices.DeleteFunc(t.set.Check(reading.action, t.scope), func(v rules.Violation) bool { return t.isBeside(v, text) })
		if len(found) > 0 {
			return Example{kind, text, kind == "bad", reading.as, "it " + found[0].What}
		}
		ways = append(ways, reading.as)
	}
	if example.As = strings.Join(ways, ", or as "); t.matchesAnywhere(text) {
		example.Why = `the match is in a comment or a string, where it counts only with in = "anywhere"`
	}
	return example
}

// readings has one for each kind of key that the rule has.
func (t trial) readings(text string) (all []reading) {
	if t.has(matchesText) {
		change := action.Change{Path: t.scope.Absolute(t.file), After: text}
		all = append(all, reading{"the text of " + t.file, action.Action{Changes: []action.Change{change}}})
	}
	if t.has(matchesCommands) {
		dir := t.scope.Root
		if len(t.parts[0].Paths) > 0 {
			dir = filepath.Dir(t.scope.Absolute(t.file))
		}
		foreseen, _ := foresee.Action(action.Call{Tool: action.Shell, Dir: dir, Text: text}, t.env) // the hook, too, goes by what is sure
		all = append(all, reading{"a command", foreseen})
	}
	if t.has(matchesPaths) && (len(all) == 0 || len(strings.Fields(text)) == 1) {
		file := t.pathOf(strings.TrimSpace(text))
		change := action.Change{Path: file, Existed: t.parts[0].Only != "new", Opaque: true}
		all = append(all, reading{"a path", action.Action{Changes: []action.Change{change}, Reads: []string{file}}})
	}
	return all
}

// isBeside reports whether a violation comes of how the example was staged: the made-up file may be a protected one,
// and a command or a path lacks any required text.
func (t trial) isBeside(v rules.Violation, text string) bool {
	if v.Path != t.file || v.Line > 0 || t.pathOf(strings.TrimSpace(text)) == t.scope.Absolute(t.file) {
		return false
	}
	lacksText := strings.Contains(v.What, "` without ")
	return !lacksText || (t.has(matchesCommands) || t.has(matchesPaths)) && !strings.Contains(strings.TrimSpace(text), "\n")
}

func (t trial) matchesAnywhere(text string) bool {
	r := t.parts[0]
	set := rules.NewSet([]rules.Rule{{Forbid: r.Forbid, ForbidRegex: r.ForbidRegex, In: "anywhere"}})
	return len(set.Check(action.Action{Changes: []action.Change{{Path: t.scope.Absolute(t.file), After: text}}}, t.scope)) > 0
}

// pathOf reads a path in a nested instruction file from that file's folder, as its globs are.
func (t trial) pathOf(text string) string {
	if strings.HasSuffix(text, "/") {
		text += "example"
	}
	folder, _, _ := strings.Cut("/"+path.Dir(t.parts[0].Source.File), "/.") // .cursor/rules governs the folder above
	if folder = strings.TrimPrefix(folder, "/"); len(t.parts[0].Families) > 0 && !strings.HasPrefix(text, "~/") && !strings.HasPrefix(text, folder+"/") {
		text = path.Join(folder, text)
	}
	return t.scope.Absolute(text)
}

func (t trial) has(keys func(rules.Rule) bool) bool { return slices.ContainsFunc(t.parts, keys) }

func matchesText(r rules.Rule) bool {
	return len(r.Forbid)+len(r.ForbidRegex)+len(r.ForbidImport)+len(r.Require) > 0
}

func matchesCommands(r rules.Rule) bool { return len(r.ForbidCommand)+len(r.Before) > 0 }

func matchesPaths(r rules.Rule) bool { return len(r.ForbidWrite)+len(r.ForbidRead) > 0 }
