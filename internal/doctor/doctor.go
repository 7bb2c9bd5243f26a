package doctor

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"worldmodel/internal/consult"
	"worldmodel/internal/handover"
	"worldmodel/internal/install"
	"worldmodel/internal/project"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/ruleset"
	"worldmodel/internal/ruleview"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/version"
)

// Examine runs every check, as seen from dir. The context bounds the wait for the store.
func Examine(ctx context.Context, machine *install.Machine, dir string, now time.Time) Report {
	programs := checkPrograms(ctx)
	storeChecks, lastCalls := checkStore(ctx, machine.Project.Store)
	return newReport(
		programs, checkNamesakes(machine), checkVariables(machine.Project, machine.Env),
		checkProject(machine), checkRules(ruleset.Load(ctx, machine.Project, machine.Env)), checkStrayRules(machine, dir),
		storeChecks, checkTeam(ctx, machine.Project, machine.Env), checkOldStores(machine.Project, machine.Env), checkCode(ctx, machine.Project), checkModel(consult.Examine(machine.Project, machine.Env)), checkEmbeddings(ctx, machine.Project, machine.Env),
		checkLinters(ctx, machine.Project, machine.Env), checkHookFaults(machine.Project, machine.Env, now), checkHarnesses(machine, lastCalls, now),
	)
}

func checkPrograms(ctx context.Context) []Check {
	const area, fix = "programs", "Install both programs from one package, or with `make install` in world-model's source."
	hook, err := handover.Sibling(install.HookProgram)
	if err != nil {
		return []Check{{area, Fault, err.Error(), fix}}
	}
	output, err := exec.CommandContext(ctx, hook, "--version").Output()
	if err != nil {
		return []Check{{area, Fault, fmt.Sprintf("%s does not run: %v", hook, err), fix}}
	}
	if said := strings.TrimSpace(string(output)); !strings.HasSuffix(said, " "+version.Version) {
		return []Check{{area, Fault, fmt.Sprintf("this is version %s, but %s says %q", version.Version, hook, said), fix}}
	}
	return []Check{{area, OK, "version " + version.Version + ", hook at " + hook, ""}}
}

func checkProject(machine *install.Machine) []Check {
	const area = "project"
	checks := []Check{{area, OK, machine.Project.Root, ""}}
	if machine.Project.Root == "" {
		checks = []Check{{
			area, Note, "this folder is in no project, so only your own rules apply and nothing is recorded",
			"Run `git init`, or `mkdir .world-model`.",
		}}
	}
	if machine.Project.Store.IsPaused() {
		checks = append(checks, Check{area, Note, "paused: nothing is guarded, briefed or recorded", "Run `world-model resume`."})
	}
	if machine.Env.Disabled() {
		checks = append(checks, Check{area, Note, "a harness started from this shell is not guarded", "Unset WORLD_MODEL_DISABLE."})
	}
	return checks
}

func checkRules(loaded ruleset.Loaded) []Check {
	const area = "rules"
	var checks []Check
	addProblems := func(problems []rulefile.Problem) {
		for _, problem := range problems { // the text of each ends in its fix
			checks = append(checks, Check{area, Fault, problem.String(), ""})
		}
	}
	for _, file := range loaded.Files {
		if file.Exists {
			checks = append(checks, Check{area, OK, fmt.Sprintf("%d in force from %s", len(ruleview.Whole(ruleset.InForce(file.Rules))), file.Shown), ""})
		}
		addProblems(file.Problems)
	}
	if len(checks) == 0 {
		checks = append(checks, Check{area, Note, "none yet", "Add one: world-model rule add \"Use the logger.\" --forbid console.log"})
	}
	addProblems(loaded.SettingProblems)
	return checks
}

// checkStrayRules looks for rules files in the places where people expect one to be read, and none is.
func checkStrayRules(machine *install.Machine, dir string) (checks []Check) {
	look := func(folder, belongs string) {
		if file := filepath.Join(folder, project.RulesPath); folder != machine.Project.Root && sysfile.Exists(file) {
			checks = append(checks, Check{"rules", Note, machine.Show(file) + " is not read", "Move its rules to " + machine.Show(belongs) + "."})
		}
	}
	for root := machine.Project.Root; root != "" && len(dir) > len(root); dir = filepath.Dir(dir) {
		look(dir, machine.Project.RulesFile())
	}
	if home := machine.Env.Home(); home != "" {
		look(home, machine.Env.UserRulesFile())
	}
	return checks
}
