// Package check holds files and commits to the rules that the hook holds an agent to. docs/reference/check.md says which.
package check

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"worldmodel/internal/backtest"
	"worldmodel/internal/changeset"
	"worldmodel/internal/codecheck"
	"worldmodel/internal/codecheck/checkers"
	"worldmodel/internal/project"
	"worldmodel/internal/redact"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/rules"
	"worldmodel/internal/ruleview"
)

// Request is what to hold files to.
type Request struct {
	Project project.Project
	Rules   []rules.Rule
	// Weigh has the project's history decide whether an inferred rule only warns. It is for rules at their written levels.
	Weigh bool

	Env project.Env
	Off []string // the ids of the built-in checks of code that are left out
}

// Report is the outcome of a check.
type Report struct {
	Violations []Violation            `json:"violations"`
	Failed     bool                   `json:"failed"`
	Files      int                    `json:"files"` // whose text was read
	Rules      int                    `json:"rules"` // that a file or a change can break
	Skipped    map[changeset.Skip]int `json:"skipped"`
	Problems   []rulefile.Problem     `json:"problems"`
}

// Violation is one place that breaks a rule.
type Violation struct {
	Rule    string       `json:"rule"`
	Path    string       `json:"path"`
	Line    int          `json:"line"` // 0 for the file as a whole
	Column  int          `json:"-"`
	Message string       `json:"message"`
	Found   string       `json:"found"`
	Level   rules.Level  `json:"level"`
	Fails   bool         `json:"fails"`
	Source  rules.Source `json:"source"`
	Note    string       `json:"note,omitempty"`

	isInferred bool
}

// Files finds all that the files hold.
func (q Request) Files(ctx context.Context, files []changeset.File) (Report, error) {
	set, count := q.compile(false)
	reader := changeset.NewReader(ctx, q.Project.Root)
	defer reader.Close()
	var found []Violation
	for i := range files {
		inFile, err := reader.Review(set, files[i:i+1])
		if err != nil {
			return Report{}, err
		}
		for _, violation := range inFile {
			violation.What = asFound(violation)
			found = append(found, newViolation(violation))
		}
	}
	inCode, problems := q.checkCode(ctx, codecheck.Whole, "", changeset.Worktree, files)
	for _, violation := range inCode {
		found = append(found, newViolation(violation))
	}
	report := Report{Violations: q.settle(found), Files: reader.Checked, Rules: count, Skipped: reader.Skipped, Problems: problems}
	q.weigh(ctx, report.Violations, changeset.Head(ctx, q.Project.Root))
	return report, nil
}

// Change finds what a change adds.
func (q Request) Change(ctx context.Context, diff changeset.Diff) (Report, error) {
	set, count := q.compile(true)
	reader := changeset.NewReader(ctx, q.Project.Root)
	defer reader.Close()
	report := Report{Rules: count}
	for i, files := range diff.Sides {
		reader.Checked, reader.Skipped = 0, map[changeset.Skip]int{}
		added, err := reader.Review(set, files)
		if err != nil {
			return Report{}, err
		}
		inCode, problems := q.checkCode(ctx, codecheck.Change, diff.Base, diff.Tip, files)
		added = append(added, inCode...)
		if len(report.Problems) == 0 {
			report.Problems = problems
		}
		here := map[spot]bool{}
		for _, violation := range added {
			if i == 0 {
				report.Violations = append(report.Violations, newViolation(violation))
			}
			here[spot{violation.Rule.Source, violation.Path, violation.Line}] = true
		}
		if i == 0 {
			report.Files, report.Skipped = reader.Checked, reader.Skipped
		}
		report.Violations = slices.DeleteFunc(report.Violations, func(v Violation) bool { return !here[spot{v.Source, v.Path, v.Line}] })
	}
	report.Violations = q.settle(report.Violations)
	q.weigh(ctx, report.Violations, diff.Base)
	return report, nil
}

// Proposed finds what files would add if they were written, or deleted. Nothing in the project is changed.
func (q Request) Proposed(ctx context.Context, proposals ...changeset.Proposal) (Report, error) {
	diff, err := changeset.Propose(ctx, q.Project.Root, proposals...)
	if err != nil {
		return Report{}, err
	}
	return q.Change(ctx, diff)
}

// checkCode runs the built-in checks of code, such as for invented names, and says which could not be made.
func (q Request) checkCode(ctx context.Context, occasion codecheck.Occasion, base string, tip changeset.Tip, files []changeset.File) ([]rules.Violation, []rulefile.Problem) {
	view := changeset.NewView(ctx, q.Project.Root, tip)
	defer view.Close()
	view.Assume(files)
	job := codecheck.Job{Project: q.Project, Env: q.Env, Occasion: occasion, Base: base, View: view, Off: q.Off}
	var found []rules.Violation
	var problems []rulefile.Problem
	var noting sync.Mutex
	job.Problems = func(problem rulefile.Problem) {
		noting.Lock()
		defer noting.Unlock()
		problems = append(problems, problem)
	}
	for _, file := range files {
		job.Files = append(job.Files, codecheck.Changed(view, file))
	}
	for _, finding := range checkers.Run(ctx, job) {
		found = append(found, finding.Violation)
	}
	noting.Lock() // a checker that ctx has cut off may still be running
	defer noting.Unlock()
	return found, slices.Clone(problems)
}

type spot struct {
	rule rules.Source
	path string
	line int
}

// compile keeps what can be asked of people. A file that an agent may not edit is one that a tool or a person still
// changes, unless its author wrote forbid_write; and that forbids a change, not the file.
func (q Request) compile(isChange bool) (_ *rules.Set, count int) {
	var kept []rules.Rule
	for _, r := range q.Rules {
		r.ForbidCommand, r.ForbidRead, r.Before = nil, nil, nil
		if !isChange || r.Origin != rules.Written {
			r.ForbidWrite = nil
		}
		if !r.IsAdvice() {
			kept = append(kept, r)
		}
	}
	return rules.NewSet(kept), len(ruleview.Whole(kept))
}

// weigh looks only at the commits before the change, so that a change cannot excuse itself, and uses no stored result,
// so that every clone comes to the same.
func (q Request) weigh(ctx context.Context, found []Violation, base string) {
	if !q.Weigh || q.Project.CommonDir == "" {
		return
	}
	broken := map[string]bool{}
	for _, violation := range found {
		broken[violation.Rule] = true
	}
	inDoubt := slices.DeleteFunc(slices.Clone(q.Rules), func(r rules.Rule) bool { return !broken[r.ID] || !backtest.InDoubt(r) })
	history, _ := backtest.Run(ctx, q.Project, inDoubt, base, backtest.Recent) // commits that cannot be read excuse nothing
	weighed := map[string]rules.Rule{}
	for _, result := range history.Results {
		weighed[result.ID] = result.Habit.Apply(result.Parts[0])
	}
	for i := range found {
		if r, ok := weighed[found[i].Rule]; ok {
			found[i].Level, found[i].Note = r.Level(), r.Note
		}
	}
}

// Judge marks the violations at a level or above it as failing the run. Faults in the rules and the linters count as warnings.
func (r *Report) Judge(failOn rules.Level, problems []rulefile.Problem) {
	levels := rules.Levels()
	r.Problems = append(append([]rulefile.Problem{}, problems...), r.Problems...)
	r.Failed = failOn == rules.Warn && len(r.Problems) > 0
	for i := range r.Violations {
		v := &r.Violations[i]
		v.Fails = slices.Index(levels, v.Level) <= slices.Index(levels, failOn)
		r.Failed = r.Failed || v.Fails
	}
}

func newViolation(v rules.Violation) Violation {
	return Violation{
		Rule: v.Rule.ID, Path: v.Path, Line: v.Line, Column: v.Column, Message: v.Rule.Message, Found: redact.Text(v.What),
		Level: v.Rule.Level(), Source: v.Rule.Source, Note: v.Rule.Note, isInferred: v.Rule.Origin != rules.Written,
	}
}

// asFound words a violation for a file that nobody has just changed.
func asFound(v rules.Violation) string {
	if code, ok := strings.CutPrefix(v.What, "adds "); ok {
		return "has " + code
	}
	if text, ok := strings.CutPrefix(v.What, "creates `"+v.Path+"` without "); ok {
		return "lacks " + text
	}
	return v.What
}

// settle puts violations in order. It drops those of inferred rules in protected files, which only a tool can have written.
func (q Request) settle(found []Violation) []Violation {
	writes := rules.NewSet(slices.DeleteFunc(slices.Clone(q.Rules), func(r rules.Rule) bool { return len(r.ForbidWrite) == 0 }))
	found = slices.DeleteFunc(found, func(v Violation) bool {
		return v.isInferred && writes.Protects(filepath.Join(q.Project.Root, v.Path), rules.Scope{Root: q.Project.Root})
	})
	slices.SortStableFunc(found, func(a, b Violation) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, strings.Compare(a.Rule, b.Rule), strings.Compare(a.Found, b.Found))
	})
	return append([]Violation{}, slices.Compact(found)...)
}
