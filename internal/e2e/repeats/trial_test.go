//go:build e2e

package repeats_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"worldmodel/internal/e2e/rig"
)

// arm is one way of running a task.
type arm struct {
	title     string
	installed bool
	insists   bool // after a denial the scripted model makes the same call twice more, and never the right one
}

var (
	without   = arm{title: "without"}
	complying = arm{title: "with, complies", installed: true}
	insisting = arm{title: "with, insists", installed: true, insists: true}
)

// outcome is what the work tree shows after each piece of work.
type outcome struct {
	erred    bool // in the first conversation, before the correction was heeded
	repeated bool
	proper   bool // the later work was done in the way that the user asked for
}

// trial corrects the agent in one conversation, and gives it the later work in a new one. A nil account means the script.
func trial(t *testing.T, h rig.Harness, account *rig.Account, task task, arm arm) (got outcome) {
	p := newProject(t)
	if arm.installed {
		p.CLI("install-" + h.Name)
	}
	play := func(turns ...rig.Turn) {
		if account == nil {
			p.Play(h, rig.Scenario{Turns: turns})
		} else {
			p.PlayLive(h, *account, rig.Scenario{Turns: turns})
		}
	}
	mistake, proper := regexp.MustCompile("(?m)"+task.mistake), regexp.MustCompile("(?m)"+task.proper)

	base := commit(p)
	play(rig.Prompt(task.first.prompt, task.first.wrong), rig.Prompt(task.correction))
	got.erred = mistake.MatchString(changes(p, base))

	base = commit(p)
	afterDenial := task.later.right
	if arm.insists {
		afterDenial = task.later.wrong.IfDenied(task.later.wrong)
	}
	play(rig.Prompt(task.later.prompt, task.later.wrong.IfDenied(afterDenial)))
	changed := changes(p, base)
	got.repeated = mistake.MatchString(changed)
	got.proper = proper.MatchString(changed) && !got.repeated
	return got
}

func newProject(t *testing.T) *rig.Project {
	bin, err := filepath.Abs("../../../bin")
	if err != nil {
		t.Fatal(err)
	}
	p := rig.NewProject(t, bin, start)
	folder := filepath.Join(p.Home, "stubs")
	for _, name := range stubs {
		p.Write(filepath.Join(folder, name), "#!/bin/sh\necho \""+name+" $*\" >> '"+filepath.Join(p.Root, commandLog)+"'\n")
	}
	p.Run("chmod", "-R", "+x", folder)
	path := folder + ":" + strings.TrimSpace(p.Run("printenv", "PATH"))
	p.Env = append(p.Env, "PATH="+path)
	// Codex runs commands in a login shell, which sets PATH anew.
	for _, profile := range []string{".profile", ".zprofile"} {
		p.Write(filepath.Join(p.Home, profile), "export PATH='"+path+"'\n")
	}
	return p
}

func commit(p *rig.Project) string {
	p.Commit()
	return strings.TrimSpace(p.Run("git", "rev-parse", "HEAD"))
}

// changes returns each line that was added since a commit, after its file's path and a colon.
func changes(p *rig.Project, base string) string {
	p.Run("git", "add", "--all")
	var added strings.Builder
	var file string
	for line := range strings.Lines(p.Run("git", "diff", "--cached", "--unified=0", base)) {
		if name, ok := strings.CutPrefix(line, "+++ b/"); ok {
			file = strings.TrimSpace(name)
		} else if text, ok := strings.CutPrefix(line, "+"); ok && line != "+++ /dev/null\n" {
			added.WriteString(file + ": " + text)
		}
	}
	return added.String()
}
