package oldtools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"worldmodel/internal/conversation"
	"worldmodel/internal/mcp"
	"worldmodel/internal/memory"
	"worldmodel/internal/oldrecord"
	"worldmodel/internal/orders"
	"worldmodel/internal/store"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/thread"
)

const maxOutcomes = 10_000

// screened is the write guard for the journal, which has no review: a text that may be an order is not kept.
func screened(n *noted, text string) string {
	if why := orders.In(text); why != "" {
		n.note("A text was left out, because " + why + ".")
		return "(withheld)"
	}
	return text
}

// optionalFile is file for a path that may be left out.
func (c call) optionalFile(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	return c.file(path)
}

type eventInput struct {
	Type        string          `json:"event_type" enum:"file_edit file_create file_delete test_run lint_run user_correction tool_call"`
	Session     string          `json:"session_id"`
	Description string          `json:"description"`
	Entities    []string        `json:"entities,omitempty"`
	Reasoning   string          `json:"reasoning,omitempty"`
	Evidence    json.RawMessage `json:"evidence,omitempty" about:"tool_name, and tool_input with file_path or command"`
	Success     bool            `json:"success,omitempty" default:"true"`
}

type recordedEvent struct {
	ID     string `json:"event_id"`
	Status string `json:"status"`
	noted
}

func (c call) recordEvent(ctx context.Context, in eventInput) (out recordedEvent, err error) {
	event := oldrecord.Event{
		Session: in.Session, Type: in.Type, Tool: oldrecord.Member(in.Evidence, "tool_name"), Input: json.RawMessage(gjson.GetBytes(in.Evidence, "tool_input").Raw),
		Description: screened(&out.noted, in.Description), Reasoning: screened(&out.noted, in.Reasoning), Failed: !in.Success,
	}
	path := oldrecord.Member(in.Evidence, "tool_input.file_path", "file_path")
	if event.File, err = c.optionalFile(path); err != nil { // agents do work outside the project
		out.note("The event is linked to no file, since " + err.Error())
	}
	for _, entity := range in.Entities[:min(len(in.Entities), oldrecord.MaxEdited)] {
		if path != "" || !strings.HasPrefix(in.Type, "file_") {
			break
		}
		if name, err := c.file(entity); err == nil && (strings.Contains(name, "/") || sysfile.Exists(c.absolute(name))) {
			event.Others = append(event.Others, name)
		}
	}
	if len(event.Others) > 0 {
		event.File, event.Others = event.Others[0], event.Others[1:]
	}
	out.Status = "recorded"
	out.ID, err = oldrecord.LogEvent(ctx, c.project.Store, event)
	return out, err
}

type testsInput struct {
	Session string `json:"session_id"`
	Results []struct {
		Name   string `json:"name"`
		Passed bool   `json:"passed"`
		File   string `json:"file,omitempty"`
		Error  string `json:"error,omitempty"`
	} `json:"test_results"`
}

type recordedTests struct {
	Outcomes int `json:"outcomes_recorded"`
	Linked   int `json:"failures_linked"`
	noted
}

func (c call) recordTests(ctx context.Context, in testsInput) (out recordedTests, err error) {
	if len(in.Results) > maxOutcomes {
		return out, fmt.Errorf("one call takes at most %d results; give those that failed, or split the list", maxOutcomes)
	}
	var outcomes []oldrecord.Outcome
	failures := 0
	for _, result := range in.Results {
		outcome := oldrecord.Outcome{Name: screened(&out.noted, result.Name), Passed: result.Passed}
		if outcome.File, err = mcp.FileIn(c.project, screened(&out.noted, result.File)); err != nil {
			out.note("A result is kept without its file, since " + err.Error())
		}
		if !result.Passed {
			outcome.Error, failures = screened(&out.noted, result.Error), failures+1
		}
		outcomes = append(outcomes, outcome)
	}
	work := thread.Of(c.project.Store, conversation.In(c.project.Store, in.Session, "")).Load(c.project.Root, func(conversation.Step) bool { return false })
	seen := work.State().Files
	slices.Reverse(seen)
	linked, err := oldrecord.LogTests(ctx, c.project.Store, in.Session, outcomes, seen...)
	if out.Outcomes = len(outcomes); len(linked) > 0 {
		out.Linked = failures
	} else if failures > 0 {
		out.note("No edit is known under this session_id, so no failure is linked to a file.")
	}
	return out, err
}

type decisionInput struct {
	Session    string          `json:"session_id"`
	Type       string          `json:"decision_type" enum:"correction approval rejection"`
	Tool       string          `json:"tool_name,omitempty"`
	Proposal   json.RawMessage `json:"agent_proposal,omitempty"`
	Correction json.RawMessage `json:"human_correction,omitempty"`
	File       string          `json:"file_path,omitempty"`
	Reasoning  string          `json:"reasoning,omitempty"`
}

type recordedDecision struct {
	ID   string `json:"decision_id"`
	Type string `json:"decision_type"`
	noted
}

func (c call) recordDecision(ctx context.Context, in decisionInput) (out recordedDecision, err error) {
	file, err := c.optionalFile(in.File)
	if err != nil {
		return out, err
	}
	m, err := oldrecord.LogDecision(ctx, c.project.Store, memory.ByMCP, oldrecord.Decision{
		Session: in.Session, Type: in.Type, Tool: oldrecord.Text(in.Tool), Proposal: in.Proposal, Correction: in.Correction,
		File: oldrecord.Text(file), Reasoning: oldrecord.Text(in.Reasoning),
	})
	if out.ID, out.Type = m.ID, in.Type; m.IsHeld() {
		out.note("It is held, because " + m.HeldBecause + ". It is not listed unless the user accepts it with `world-model review`.")
	}
	return out, err
}

type decisionsInput struct {
	Session string `json:"session_id,omitempty"`
	File    string `json:"file_path,omitempty" about:"Or a part of it"`
	Type    string `json:"decision_type,omitempty" enum:"correction approval rejection"`
	Limit   int    `json:"limit,omitempty" default:"50"`
}

type decisionLog struct {
	Decisions []oldrecord.Decision `json:"decisions"`
	Count     int                  `json:"count"`
	noted
}

func (c call) decisions(ctx context.Context, filter oldrecord.DecisionFilter) (all []oldrecord.Decision, err error) {
	err = c.read(ctx, func(r *store.Reader) (err error) {
		all, err = oldrecord.Decisions(r, filter)
		return err
	})
	return all, err
}

func (c call) getDecisions(ctx context.Context, in decisionsInput) (out decisionLog, err error) {
	if filepath.IsAbs(in.File) || strings.HasPrefix(in.File, "./") {
		if in.File, err = mcp.FileIn(c.project, in.File); err != nil {
			return out, err
		}
		in.File = strings.TrimSuffix(in.File, ".")
	}
	all, err := c.decisions(ctx, oldrecord.DecisionFilter{Session: in.Session, File: in.File, Type: in.Type, Limit: atMost(in.Limit)})
	out.Decisions = fitting(&out.noted, all, in.Limit)
	out.Count = len(out.Decisions)
	return out, err
}

type compactionInput struct {
	Session      string `json:"session_id,omitempty"`
	TokensBefore *int   `json:"pre_compact_tokens,omitempty"`
	TokensAfter  *int   `json:"post_compact_tokens,omitempty"`
	Facts        int    `json:"facts_injected,omitempty" default:"0"`
	Constraints  int    `json:"constraints_injected,omitempty" default:"0"`
	Event        string `json:"injection_event,omitempty" enum:"PostCompact UserPromptSubmit SessionStart"`
	Summary      string `json:"raw_summary,omitempty"`
}

type recordedCompaction struct {
	oldrecord.Compaction
	noted
}

func (c call) recordCompaction(_ context.Context, in compactionInput) (out recordedCompaction, err error) {
	if slices.Min([]int{*cmp.Or(in.TokensBefore, new(0)), *cmp.Or(in.TokensAfter, new(0)), in.Facts, in.Constraints}) < 0 {
		return out, errors.New("a count is below 0; leave out those that you do not know")
	}
	out.Compaction, err = oldrecord.LogCompaction(c.project.Store, memory.ByMCP, oldrecord.Compaction{
		Session: oldrecord.Text(screened(&out.noted, in.Session)), TokensBefore: in.TokensBefore, TokensAfter: in.TokensAfter, Facts: in.Facts, Constraints: in.Constraints,
		Event: oldrecord.Text(in.Event), Summary: oldrecord.Text(screened(&out.noted, in.Summary)),
	})
	return out, err
}

type auditInput struct {
	Session string `json:"session_id,omitempty"`
	Limit   int    `json:"limit,omitempty" default:"50"`
}

type audit struct {
	Count   int                    `json:"count"`
	Entries []oldrecord.Compaction `json:"entries"`
	noted
}

func (c call) getCompactions(ctx context.Context, in auditInput) (out audit, err error) {
	var all []oldrecord.Compaction
	err = c.read(ctx, func(r *store.Reader) error {
		rows, err := r.Compactions(oldrecord.SessionID(in.Session), max(1, atMost(in.Limit)))
		for _, row := range rows {
			row.Summary = screened(&out.noted, row.Summary) // it may have been imported
			all = append(all, oldrecord.CompactionOf(row))
		}
		return err
	})
	out.Entries = fitting(&out.noted, all, in.Limit)
	out.Count = len(out.Entries)
	return out, err
}
