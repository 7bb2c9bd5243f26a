// Package report gathers and words what the store holds, the same on the command line and inside a harness.
package report

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"worldmodel/internal/backup"
	"worldmodel/internal/moment"
	"worldmodel/internal/plural"
	"worldmodel/internal/project"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/ruleset"
	"worldmodel/internal/ruleview"
	"worldmodel/internal/store"
	"worldmodel/internal/team"
	"worldmodel/internal/terminal"
)

// Status is the state of one project.
type Status struct {
	Project   string             `json:"project"`
	Store     string             `json:"store"`
	Paused    bool               `json:"paused"`
	Disabled  bool               `json:"disabled"` // by WORLD_MODEL_DISABLE
	Rules     int                `json:"rules"`
	RuleFiles []RuleFile         `json:"rule_files"`
	Problems  []rulefile.Problem `json:"problems"`
	Code      Code               `json:"code"`
	OldStores []string           `json:"old_stores,omitempty"` // of World Model MCP, that have not been imported
	Team      *team.Status       `json:"team,omitempty"`

	*store.Status // nil if the store cannot be read, so that no count is a false 0

	onlyBackedUp string // what a backup has, if the store is empty
}

// RuleFile is a rules file that was found.
type RuleFile struct {
	Path  string `json:"path"`
	Rules int    `json:"rules"`
	shown string
}

// GatherStatus fails only if the store cannot be read, and even then returns the rest.
func GatherStatus(ctx context.Context, p project.Project, env project.Env) (Status, error) {
	return gatherStatus(ctx, p, env, func(*store.Reader) error { return nil })
}

// gatherStatus calls more while it has the store open.
func gatherStatus(ctx context.Context, p project.Project, env project.Env, more func(*store.Reader) error) (Status, error) {
	loaded := ruleset.Load(ctx, p, env)
	status := Status{
		Project: p.Root, Store: string(p.Store), Paused: p.Store.IsPaused(), Disabled: env.Disabled(),
		Rules: len(ruleview.Whole(ruleset.InForce(loaded.Rules()))), RuleFiles: []RuleFile{},
		Code: gatherCode(ctx, p), OldStores: p.OldStoresToImport(env),
		Problems: append(append([]rulefile.Problem{}, loaded.Problems()...), loaded.SettingProblems...),
	}
	for _, file := range loaded.Files {
		if file.Exists {
			status.RuleFiles = append(status.RuleFiles, RuleFile{file.Path, len(ruleview.Whole(ruleset.InForce(file.Rules))), file.Shown})
		}
	}
	if joined, _ := team.Examine(ctx, p, env); joined.Joined { // the store's error comes again below
		status.Team = &joined
	}
	err := store.Read(ctx, p.Store, func(r *store.Reader) error {
		counts, err := r.Status()
		if err != nil {
			return err
		}
		status.Status = &counts
		if _, operations, err := r.Extent(); err == nil && operations == 0 {
			if holding, ok := store.NewestHolding(backup.ShelfOf(p.Store).Points()); ok {
				status.onlyBackedUp = holding.Contents()
			}
		}
		return more(r)
	})
	return status, err
}

// String is a few lines for a person, with no line end after the last.
func (s Status) String() string {
	var lines []string
	add := func(label, format string, args ...any) {
		lines = append(lines, fmt.Sprintf("%-11s%s", label, terminal.Line(fmt.Sprintf(format, args...))))
	}
	if s.Paused {
		add("Paused:", "nothing is guarded, briefed or recorded until `world-model resume`")
	}
	if s.Disabled {
		add("Disabled:", "WORLD_MODEL_DISABLE is set, so a harness started here is not guarded")
	}
	add("Project:", "%s", s.Project)
	add("Store:", "%s", s.Store)
	if s.Team != nil {
		add("Team:", "%s", s.Team.Summary())
	}
	if s.Rules == 0 {
		add("Rules:", "0 (`world-model rule add` writes one)")
	} else {
		add("Rules:", "%d", s.Rules)
	}
	for _, file := range s.RuleFiles {
		add("", "%d in %s", file.Rules, file.shown)
	}
	add("Code:", "%s", s.Code)
	if s.Status != nil {
		add("Memories:", "%d", s.Memories)
		if s.Held > 0 {
			add("", "%d more held for `world-model review`", s.Held)
		}
		add("Events:", "%d (%s, %s)", s.Events, plural.Count(s.Verdicts, "verdict"), plural.Count(s.Compactions, "compaction"))
		if s.Skipped > 0 {
			add("", "%d more could not be read", s.Skipped)
		}
		for _, name := range slices.Sorted(maps.Keys(s.LastCalls)) {
			add("Last call:", "%s from %s", moment.Minute(s.LastCalls[name]), name)
		}
	}
	if s.onlyBackedUp != "" {
		add("Backup:", "the store is empty, but `world-model doctor --fix` can bring back %s", s.onlyBackedUp)
	}
	for _, dir := range s.OldStores {
		add("Old store:", "%s", project.ImportHint(dir))
	}
	for _, problem := range s.Problems {
		add("Problem:", "%s", problem)
	}
	return strings.Join(lines, "\n")
}
