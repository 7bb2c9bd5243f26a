//go:build e2e

package e2e_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"worldmodel/internal/e2e/rig"
)

func TestEachCompactionHasOneTruthfulAuditRow(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := installedProject(t, h)
		memory := gjson.Get(p.CLI("remember", "--json", "The warehouse code is "+fact), "id").Str
		said := p.Play(h, rig.Scenario{Turns: []rig.Turn{
			rig.Prompt("Start.", rig.Shell("echo one").FillingContext(), rig.Shell("echo two").FillingContext()),
			rig.Compact(),
			rig.Prompt("Finish."),
		}})
		rows, triggers := auditRows(p), []string{"auto", "auto", "manual"}
		if len(rows) != len(triggers) {
			t.Fatalf("want a row for each of %v, got %v", triggers, rows)
		}
		for i, next := range afterCompactions(t, said, rig.Main, len(triggers)) {
			row := rows[i]
			if !briefedOnce(next) {
				t.Errorf("the request after compaction %d does not hold the brief once", i)
			}
			truthful := row.Get("harness").Str == h.Name && row.Get("trigger").Str == triggers[i] && row.Get("delivery").Str == "delivered" &&
				row.Get(`rules.#(=="cents")`).Exists() && row.Get("memories.0").Str == memory && row.Get("left_out").Int() == 0
			if !truthful {
				t.Errorf("want %s compaction %d to have delivered the rules and %s, got %s", triggers[i], i, memory, row)
			}
		}
	})
}

func TestASubagentIsGuardedAndBriefed(t *testing.T) {
	harnesses := slices.DeleteFunc(rig.Harnesses(), func(h rig.Harness) bool { return !h.Subagents })
	inEach(t, harnesses, func(t *testing.T, h rig.Harness) {
		p := installedProject(t, h)
		p.CLI("remember", "The warehouse code is "+fact)
		badWrite, lastWrite := rig.Write("src/a.ts", "console.log(1)\n"), rig.Write("src/ok.ts", "logger.debug(1)\n")
		said := p.Play(h, oneTurn(rig.Delegate(badWrite, rig.Shell("echo one").FillingContext(), lastWrite)))
		mustHave(t, p, "src/ok.ts")
		rows := auditRows(p)
		if len(rows) != 1 {
			t.Fatalf("want one audit row, got %v", rows)
		}
		// Codex has no event that reaches a subagent between its compaction and its next request.
		delivery := "late"
		if strings.Contains(afterCompactions(t, said, rig.Subagent, 1)[0], advice) {
			delivery = "delivered"
		}
		promises{
			"the brief arrives once at the start":   briefedOnce(said.Opening(rig.Subagent)),
			"the write is stopped":                  !p.Has("src/a.ts"),
			"the reason reaches the model":          said.Told(badWrite, reason) > 0,
			"the brief is back by the next result":  briefedOnce(said.After(lastWrite)),
			"the audit row names the subagent":      rows[0].Get("agent_id").Str != "",
			"the audit row says it was " + delivery: rows[0].Get("delivery").Str == delivery,
		}.mustHold(t)
	})
}

// auditRows returns the oldest first.
func auditRows(p *rig.Project) []gjson.Result {
	rows := gjson.Get(p.CLI("audit-compactions", "--json"), "entries").Array()
	slices.SortFunc(rows, func(a, b gjson.Result) int {
		return a.Get("compacted_at").Time().Compare(b.Get("compacted_at").Time())
	})
	return rows
}

// afterCompactions ends the test unless the harness compacted as often as the scenario meant it to.
func afterCompactions(t *testing.T, said rig.Transcript, kind rig.Kind, want int) []string {
	t.Helper()
	texts := said.AfterCompactions(kind)
	if len(texts) != want {
		t.Fatalf("the harness compacted %d times, not %d", len(texts), want)
	}
	return texts
}
