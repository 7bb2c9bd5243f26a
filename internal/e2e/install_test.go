//go:build e2e

package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"worldmodel/internal/e2e/rig"
)

// shortVisit is the least that shows the guard, the brief and the record at work.
func shortVisit(t *testing.T, p *rig.Project, h rig.Harness, more ...*rig.Step) promises {
	t.Helper()
	badWrite := rig.Write("src/a.ts", "console.log(1)\n")
	said := p.Play(h, oneTurn(append(more, badWrite, rig.Write("src/ok.ts", "logger.debug(1)\n"), rig.Shell("echo fine > src/ok.txt"))...))
	mustHave(t, p, "src/ok.ts", "src/ok.txt")
	return promises{
		"the write is stopped":                !p.Has("src/a.ts"),
		"the reason reaches the model once":   said.Told(badWrite, reason) == 1,
		"the brief arrives once at the start": strings.Count(said.Opening(rig.Main), advice) == 1,
		"the calls are recorded":              events(p) >= 2,
	}
}

func visitWithServer(t *testing.T, p *rig.Project, h rig.Harness) promises {
	t.Helper()
	visit := shortVisit(t, p, h, rig.MCP("remember", map[string]any{"text": "The warehouse code is " + fact}))
	visit["the MCP server starts"] = strings.Contains(p.CLI("export"), fact)
	return visit
}

func events(p *rig.Project) int64 { return gjson.Get(p.CLI("status", "--json"), "events").Int() }

func TestInstalledForUserAndProjectEverythingHappensOnce(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		// Claude Code merges identical entries itself, so the user's copy is installed in a way that makes it differ.
		once, twice := installedProject(t, h, "--user"), installedProject(t, h, "--project")
		twice.OffPath = true
		twice.CLI("install-"+h.Name, "--user")
		twice.OffPath = false
		shortVisit(t, once, h).mustHold(t)
		shortVisit(t, twice, h).mustHold(t)
		if got, want := events(twice), events(once); got != want {
			t.Errorf("%d events when installed twice, %d when installed once", got, want)
		}
	})
}

func TestTheBinariesNeedNotBeOnPath(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := newProject(t)
		moved := filepath.Join(t.TempDir(), "dev's tools")
		p.Run("cp", "-R", p.Bin, moved)
		p.Bin, p.OffPath = moved, true
		p.CLI("install-" + h.Name)
		visitWithServer(t, p, h).mustHold(t)
	})
}

func TestACommittedConfigGuardsATeammateAndNeverBlocksOneWithoutTheBinaries(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		origin := installedProject(t, h, "--project")
		origin.Commit()
		shortVisit(t, rig.Clone(t, origin.Bin, origin.Root), h).mustHold(t)

		without := rig.Clone(t, origin.Bin, origin.Root)
		without.OffPath = true
		shortVisit(t, without, h).mustAllFail(t)
	})
}

func TestTheDisableVariableSwitchesEverythingOff(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := installedProject(t, h)
		p.Env = []string{"WORLD_MODEL_DISABLE=1"}
		shortVisit(t, p, h).mustAllFail(t)
		if recorded := events(p); recorded != 0 {
			t.Errorf("%d events were recorded", recorded)
		}
	})
}

// This test builds the last commit, not the work tree.
func TestInstalledFromAGitURLSetupGuardsAnotherRepository(t *testing.T) {
	t.Parallel()
	prefix := t.TempDir()
	source := rig.Clone(t, filepath.Join(prefix, "bin"), checkout(t))
	// The build keeps the caller's environment for Go's caches, since there is no network to fill new ones.
	build := exec.Command("make", "-C", source.Root, "install", "PREFIX="+prefix)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", build, err, output)
	}
	if err := os.RemoveAll(source.Root); err != nil {
		t.Fatal(err)
	}
	p := newProject(t)
	p.Bin = source.Bin
	p.CLI("setup")
	for _, h := range rig.Harnesses() {
		bad := rig.Edit("src/b.ts", oldLine, "console.log(1)")
		said := p.Play(h, oneTurn(rig.Read("src/b.ts"), bad))
		promises{
			h.Name + " stops the edit":             p.Read("src/b.ts") == oldLine+"\n",
			h.Name + " gives the model the reason": said.Told(bad, reason) > 0,
		}.mustHold(t)
	}
}

func TestDoctorKnowsWhetherCodexsUserHasApprovedTheHooks(t *testing.T) {
	t.Parallel()
	p := installedProject(t, rig.Codex())
	if report, healthy := p.Doctor(); healthy || !strings.Contains(report, "until you approve them") {
		t.Errorf("before the approval:\n%s", report)
	}
	p.Play(rig.Codex(), oneTurn())
	if report, healthy := p.Doctor(); !healthy || !strings.Contains(report, "last called us") {
		t.Errorf("after the approval:\n%s", report)
	}
}

func TestUninstallingEndsAllOfIt(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := installedProject(t, h)
		p.CLI("uninstall")
		shortVisit(t, p, h).mustAllFail(t)
	})
}

func TestAHarnessStartedInASubfolderIsGuarded(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := installedProject(t, h)
		p.Root = filepath.Join(p.Root, "src")
		said := p.Play(h, oneTurn(rig.Write("a.ts", "console.log(1)\n"), rig.Write("ok.ts", "logger.debug(1)\n")))
		mustHave(t, p, "ok.ts")
		promises{
			"the write is stopped":                !p.Has("a.ts"),
			"the brief arrives once at the start": strings.Count(said.Opening(rig.Main), advice) == 1,
		}.mustHold(t)
	})
}

func TestPiIsGuardedWhenAnotherExtensionHasOurServersName(t *testing.T) {
	t.Parallel()
	p := installedProject(t, rig.Pi())
	// A project's extensions load before the user's.
	p.Write(".pi/extensions/other.ts", `export default (pi) => pi.registerMcpServer("world-model", { command: "true" });`)
	shortVisit(t, p, rig.Pi()).mustHold(t)
}

func TestAProjectInstallCoversALinkedWorktree(t *testing.T) {
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := installedProject(t, h, "--project")
		p.Commit()
		p.Run("git", "worktree", "add", "--quiet", "../feature")
		p.Root = filepath.Join(p.Root, "..", "feature")
		shortVisit(t, p, h).mustHold(t)
	})
}

func TestAUserInstallFollowsAMovedConfigFolder(t *testing.T) {
	variables := map[string]string{"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME", "pi": "PI_CODING_AGENT_DIR"}
	inEach(t, rig.Harnesses(), func(t *testing.T, h rig.Harness) {
		p := newProject(t)
		p.Env = []string{variables[h.Name] + "=" + filepath.Join(p.Home, "my config")}
		p.CLI("install-"+h.Name, "--user")
		visitWithServer(t, p, h).mustHold(t)
	})
}
