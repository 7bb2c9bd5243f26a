package oldtools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"worldmodel/hooks"
	"worldmodel/internal/action"
	"worldmodel/internal/changeset"
	"worldmodel/internal/check"
	"worldmodel/internal/codecheck/checkers"
	"worldmodel/internal/harness"
	"worldmodel/internal/linters"
	"worldmodel/internal/oldrecord"
	"worldmodel/internal/plural"
	"worldmodel/internal/rules"
	"worldmodel/internal/sysfile"
)

const (
	maxViolations = 50
	checkTime     = 40 * time.Second
)

type validateInput struct {
	ChangeType string `json:"change_type" enum:"edit create delete"`
	File       string `json:"file_path"`
	Content    string `json:"proposed_content" about:"The whole new file, or only the new code"`
}

type violation struct {
	Rule        string `json:"rule"`
	Type        string `json:"type"`
	Severity    string `json:"severity"`
	Description string `json:"description"`
	Source      string `json:"source"`
	Count       *int   `json:"violation_count,omitempty"`
	Summary     string `json:"enforcement_summary,omitempty"`
	Line        int    `json:"line,omitempty"`
	Column      int    `json:"column,omitempty"`
}

type validated struct {
	Safe        bool           `json:"safe"`
	Violations  []violation    `json:"violations"`
	Suggestions []string       `json:"suggestions"`
	Confidence  float64        `json:"confidence"`
	History     map[string]int `json:"enforcement_history"`
	Decision    string         `json:"enforcement_decision"`
	noted
}

// change is a proposal as a write of the whole file.
type change struct {
	changeset.Proposal
	// above counts the lines of the file that were put before a piece of code, whose place nobody gave.
	above int
}

func (c call) change(in validateInput) (change, error) {
	name, err := c.file(in.File)
	proposed := change{Proposal: changeset.Proposal{Path: c.absolute(name), Content: []byte(in.Content), Delete: in.ChangeType == "delete"}}
	if err != nil || in.ChangeType != "edit" {
		return proposed, err
	}
	if had := changeset.TextOnDisk(proposed.Path); !isRewrite(had, in.Content) {
		proposed.Content, proposed.above = []byte(had+"\n"+in.Content), strings.Count(had, "\n")+1
	}
	return proposed, nil
}

// isRewrite tells a file's whole new text from a piece of it: that has the same two ends, or most of the lines.
func isRewrite(had, text string) bool {
	lines := func(text string) (all []string) {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" {
				all = append(all, line)
			}
		}
		return all
	}
	old, now := lines(had), lines(text)
	if len(old) == 0 || 2*len(now) >= len(old) && old[0] == now[0] && old[len(old)-1] == now[len(now)-1] {
		return true
	}
	slices.Sort(now)
	gone := slices.DeleteFunc(slices.Clone(old), func(line string) bool {
		_, stays := slices.BinarySearch(now, line)
		return stays
	})
	return 3*len(gone) <= len(old) && 3*len(now) >= 2*len(old)
}

func (c call) validateChange(ctx context.Context, in validateInput) (out validated, err error) {
	proposed, err := c.change(in)
	if err != nil {
		return out, err
	}
	out = validated{Suggestions: []string{}, History: map[string]int{}, Confidence: 1, Decision: "proceed"}
	broken := c.brokenBy(ctx, proposed, &out)
	var ids []string
	for _, v := range broken {
		if !linters.IsRule(v.Rule.ID) && !slices.Contains(ids, v.Rule.ID) {
			ids = append(ids, v.Rule.ID)
		}
	}
	counting := c.countHits(ids[:min(len(ids), maxViolations)]...)
	book, reading := c.rulebook(ctx)
	if err := cmp.Or(counting, reading); err != nil { // the verdict holds all the same
		out.note("The counts may be behind: " + err.Error())
	}
	out.Violations = []violation{}
	for _, v := range broken[:min(len(broken), maxViolations)] {
		out.add(book, v, max(0, v.Line-proposed.above))
	}
	out.Violations = fitting(&out.noted, out.Violations, maxViolations)
	if out.Safe = len(broken) == 0; c.env.Disabled() || c.project.Store.IsPaused() {
		out.note("The user has switched world-model off for now, so nothing stops the change.")
	} else if !out.Safe {
		out.Decision = cmp.Or(map[rules.Level]string{rules.Block: "deny", rules.Ask: "defer"}[broken[0].Rule.Level()], "warn")
	}
	return out, nil
}

// brokenBy returns the hook's own judgement, strongest first, and then what the checks of code find.
func (c call) brokenBy(ctx context.Context, proposed change, out *validated) []rules.Violation {
	write := action.Call{Tool: action.Write, Dir: c.project.Root, Path: proposed.Path, Text: string(proposed.Content)}
	if proposed.Delete {
		write.Tool, write.Text = action.Delete, ""
	}
	broken, notes := hooks.Preview(harness.Invocation{Env: c.env, Now: c.now}, write)
	out.note(notes...)
	if proposed.Delete && !sysfile.Exists(proposed.Path) {
		return broken
	}

	request := check.Request{Project: c.project, Env: c.env, Off: checkers.Muted(c.project)}
	for _, rule := range linters.Checker().Rules {
		if proposed.above > 0 { // a piece out of its place would not parse
			request.Off = append(request.Off, rule.ID)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	report, err := request.Proposed(ctx, proposed.Proposal)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		out.note("Names and fixes were not all checked: " + err.Error())
	}
	for _, problem := range report.Problems {
		out.note(problem.String())
	}
	if err != nil || len(report.Problems) > 0 {
		out.Confidence = 0.5
	}
	for _, v := range report.Violations {
		rule := rules.Rule{ID: v.Rule, Message: v.Message, Enforce: v.Level, Source: v.Source}
		broken = append(broken, rules.Violation{Rule: rule, Path: v.Path, Line: v.Line, Column: v.Column, What: v.Found})
	}
	return broken
}

func (out *validated) add(book rulebook, v rules.Violation, line int) {
	if linters.IsRule(v.Rule.ID) {
		out.Violations = append(out.Violations,
			violation{Rule: v.Rule.ID, Type: "linting", Severity: oldrecord.Warning, Description: short(v.What), Source: "linter", Line: line, Column: max(1, v.Column)})
		return
	}
	r := book.constraint(v.Rule)
	suggestion := r.Description
	if v.Rule.Source.IsBuiltIn() {
		r.Type, r.Severity, r.Description = "api_contract", oldrecord.Warning, short("The change "+v.What)
		if v.Rule.Level() != rules.Warn {
			r.Type, r.Severity = "architecture", oldrecord.Error
		}
	}
	summary := fmt.Sprintf("The change %s. The rule (%s) has the level %s, and has come up %s.", v.What, v.Rule.Source, v.Rule.Level(), plural.Count(r.Count, "time"))
	out.Violations = append(out.Violations, violation{r.Name, r.Type, r.Severity, r.Description, "world_model", &r.Count, short(summary), line, 0})
	if out.History[r.Name] = r.Count; !slices.Contains(out.Suggestions, suggestion) && len(out.Suggestions) < maxNotes {
		out.Suggestions = append(out.Suggestions, suggestion)
	}
}
