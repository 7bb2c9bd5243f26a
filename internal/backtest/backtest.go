// Package backtest replays a project's commits against rules, to show what each would have stopped.
package backtest

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/changeset"
	"worldmodel/internal/project"
	"worldmodel/internal/redact"
	"worldmodel/internal/rules"
	"worldmodel/internal/ruleview"
	"worldmodel/internal/terminal"
)

const (
	maxExamples = 3
	maxSubject  = 72
)

// Report is the outcome of a replay.
type Report struct {
	Commits int      `json:"commits"`      // that were replayed
	Bulk    int      `json:"bulk_commits"` // those of them that change too many files, of which only the message was read
	Results []Result `json:"rules"`
}

// Result is what history says of one rule.
type Result struct {
	ruleview.Summary
	Parts    []rules.Rule `json:"-"`
	Tested   bool         `json:"tested"`
	Untested []string     `json:"untested"` // the keys that leave no trace in history
	Commits  int          `json:"commits"`  // that break it
	Places   int          `json:"places"`
	Examples []Example    `json:"examples"` // from the newest commits
	Habit    Habit        `json:"-"`

	record record
}

// Example is the first place at which a commit breaks a rule.
type Example struct {
	Commit  string `json:"commit"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Found   string `json:"found"`
}

// Run replays up to limit commits from tip back, leaving out merges. A tip of "" has none. It changes nothing.
// With an error, such as the context's, the report holds for the commits that were reached.
func Run(ctx context.Context, p project.Project, all []rules.Rule, tip string, limit int) (Report, error) {
	r := newReplay(p.Root, all)
	var err error
	if tip != "" && r.set.Len() > 0 {
		r.reader = changeset.NewReader(ctx, p.Root)
		defer r.reader.Close()
		err = changeset.Log(ctx, p, tip, limit, r.visit)
	}
	for i := range r.Results {
		r.Results[i].Habit = r.Results[i].record.habit(r.Commits)
	}
	return r.Report, err
}

// replay is a report in the making.
type replay struct {
	Report
	root       string
	set        *rules.Set // of probes, each with its number as its id
	probes     []probe
	readsFiles bool
	reader     *changeset.Reader
	sentences  sentences
}

// probe says what a part of a rule stands for.
type probe struct {
	result  int
	isWrite bool
}

func newReplay(root string, all []rules.Rule) *replay {
	r := &replay{root: root, Report: Report{Results: []Result{}}}
	var probes []rules.Rule
	for i, parts := range ruleview.Whole(all) {
		result := Result{Summary: ruleview.Summarize(parts[0]), Parts: parts, Untested: untestedKeys(parts), Examples: []Example{}}
		for _, part := range parts {
			writes := rules.Rule{ForbidWrite: part.ForbidWrite, Only: part.Only, Paths: part.Paths, Except: part.Except}
			for _, piece := range []rules.Rule{evidence(part), writes} {
				if !piece.IsAdvice() {
					piece.ID, result.Tested = strconv.Itoa(len(probes)), true
					probes, r.probes = append(probes, piece), append(r.probes, probe{i, len(piece.ForbidWrite) > 0})
					piece.ForbidCommand = nil
					r.readsFiles = r.readsFiles || !piece.IsAdvice()
				}
			}
		}
		r.Results = append(r.Results, result)
	}
	r.set = rules.NewSet(probes)
	r.sentences = findSentences(root, r.Results)
	return r
}

func (r *replay) visit(commit changeset.Commit) error {
	found := r.set.Review(committing(r.root, commit.Message), rules.Scope{Root: r.root})
	if r.readsFiles {
		inFiles, err := r.reader.Review(r.set, commit.Files)
		if err != nil {
			return err
		}
		found = append(found, inFiles...)
	}
	written, err := r.sentences.addedBy(commit, r.reader)
	if err != nil {
		return err
	}
	for _, i := range written {
		r.Results[i].record.noteWritten(r.Commits)
	}
	r.count(commit, found)
	r.Commits++
	if commit.Bulk {
		r.Bulk++
	}
	return nil
}

func (r *replay) count(commit changeset.Commit, found []rules.Violation) {
	seen := map[int]bool{}
	for _, violation := range found {
		number, _ := strconv.Atoi(violation.Rule.ID)
		probe := r.probes[number]
		result := &r.Results[probe.result]
		result.Places++
		// History does not tell a file that was edited by hand from one that a tool made anew.
		if !probe.isWrite {
			result.record.noteBreach(r.Commits)
		}
		if seen[probe.result] {
			continue
		}
		seen[probe.result] = true
		if result.Commits++; len(result.Examples) < maxExamples {
			subject, _, _ := strings.Cut(commit.Message, "\n")
			result.Examples = append(result.Examples, Example{
				commit.ID, commit.Date, terminal.Flat(redact.Text(subject), maxSubject), violation.Path, violation.Line, redact.Text(violation.What),
			})
		}
	}
}

func committing(root, message string) action.Action {
	return action.Action{Commands: []action.Command{{Dir: root, Args: []string{"git", "commit"}, Input: message}}}
}

// evidence returns the part of a rule of which a commit is proof: what it says of text, and of commit messages.
func evidence(r rules.Rule) rules.Rule {
	if !isAboutMessages(r) {
		r.ForbidCommand, r.Containing, r.UnlessVia = nil, nil, nil
	}
	r.ForbidWrite, r.Only, r.ForbidRead, r.Before, r.RunFirst, r.Enforce = nil, "", nil, nil, nil, ""
	return r
}

// isAboutMessages reports whether a plain commit can break the rule by its message alone.
func isAboutMessages(r rules.Rule) bool {
	text := slices.IndexFunc(r.Containing, func(text string) bool { return !strings.HasPrefix(text, "-") })
	if text < 0 {
		return false
	}
	set := rules.NewSet([]rules.Rule{{ForbidCommand: r.ForbidCommand, Containing: r.Containing}})
	return len(set.Check(committing("", r.Containing[text]), rules.Scope{})) > 0
}

func untestedKeys(parts []rules.Rule) []string {
	keys := []string{}
	note := func(key string, has func(rules.Rule) bool) {
		if slices.ContainsFunc(parts, has) {
			keys = append(keys, key)
		}
	}
	note("forbid_command", func(r rules.Rule) bool { return len(r.ForbidCommand) > 0 && !isAboutMessages(r) })
	note("forbid_read", func(r rules.Rule) bool { return len(r.ForbidRead) > 0 })
	note("before", func(r rules.Rule) bool { return len(r.Before) > 0 })
	return keys
}
