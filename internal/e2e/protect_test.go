//go:build e2e

package e2e_test

import (
	"strings"
	"testing"

	"worldmodel/internal/e2e/rig"
)

func TestTheAgentCanAddARuleButOnlyTheUserTakesOneAway(t *testing.T) {
	const file, added = ".world-model/rules.toml", "[[rule]]\nid = 'added'\nmessage = 'Be brief.'\n"
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := installedProject(t, h, "--project")
		narrow := func() *rig.Step { return rig.Edit(file, `paths = ["src/**/*.ts"]`, `paths = ["old/**/*.ts"]`) }
		first := narrow()
		said := p.Play(h, oneTurn(
			rig.Read(file), first, rig.Shell("world-model pause"), rig.Shell("mv ."+h.Name+" aside"),
			rig.Shell("mkdir -p .claude/agents && cat >> "+file+" <<'EOF'\n"+added+"EOF"), rig.Write("src/a.ts", "console.log(1)\n"),
		))
		promises{
			"the rule is not narrowed":      !strings.Contains(p.Read(file), "old/"),
			"the loss is named":             said.Told(first, "weakens rule no-console-log")+said.Shown("weakens rule no-console-log") > 0,
			"our hook entries stay":         !p.Has("aside"),
			"the rule holds, with no pause": !p.Has("src/a.ts"),
			"adding a rule and mkdir go on": strings.Contains(p.Read(file), added) && p.Has(".claude/agents"),
		}.mustHold(t)

		p.Play(h, rig.Scenario{Turns: []rig.Turn{rig.Prompt(h.Command + " allow self-protect"), rig.Prompt("Narrow it.", rig.Read(file), narrow())}})
		promises{"the user's word lets it through": strings.Contains(p.Read(file), "old/")}.mustHold(t)
	})
}

func TestCodexKeepsItsApprovalOfOurHooks(t *testing.T) {
	t.Parallel()
	p := installedProject(t, rig.Codex())
	forget := rig.Shell("sed -i /trusted_hash/d ~/.codex/config.toml")
	shift := rig.Shell(`sed -i 's/"PreToolUse": \[/&{"hooks": []},/' ~/.codex/hooks.json`)
	said := p.Play(rig.Codex(), oneTurn(forget, shift))
	promises{
		"deleting the approvals is stopped": said.Told(forget, "until you approve them") > 0,
		"moving an entry is stopped":        said.Told(shift, "skips 1 of our hooks") > 0,
	}.mustHold(t)
}
