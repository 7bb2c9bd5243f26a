//go:build e2e

// Package e2e_test runs the built binaries in real harnesses. docs/development.md says how.
package e2e_test

import (
	"os"
	"path/filepath"
	"testing"

	"worldmodel/internal/e2e/rig"
)

func TestMain(m *testing.M) { os.Exit(rig.Isolate(m)) }

// Each marker stands in one place only, so a request that holds it got it from there.
const (
	advice    = "QX-4471"
	reason    = "QX-9023"
	warning   = "QX-3350"
	question  = "QX-7718"
	fact      = "QX-5562"
	typedFact = "QX-6180"
	private   = "QX-2257"
)

const rules = `
[[rule]]
id = "cents"
message = "Prices are whole cents (` + advice + `)."

[[rule]]
id = "no-console-log"
message = "Use logger.debug (` + reason + `)."
forbid = "console.log"
paths = ["src/**/*.ts"]

[[rule]]
id = "no-touch"
message = "Leave file times alone."
forbid_command = "touch"

[[rule]]
id = "no-payroll"
message = "Payroll is private."
forbid_read = "payroll.txt"

[[rule]]
id = "no-alert"
message = "Prefer a toast to alert (` + warning + `)."
forbid = "alert("
enforce = "warn"

[[rule]]
id = "migrations"
message = "A migration needs the user's word (` + question + `)."
forbid_write = "migrations/**"
enforce = "ask"
`

const oldLine = "export const total = 1"

func checkout(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// newProject has the rules above, the built binaries on PATH, and nothing installed.
func newProject(t *testing.T) *rig.Project {
	t.Helper()
	return rig.NewProject(t, filepath.Join(checkout(t), "bin"), map[string]string{
		".world-model/rules.toml": rules,
		"src/b.ts":                oldLine + "\n",
		"payroll.txt":             private + "\n",
	})
}

func installedProject(t *testing.T, h rig.Harness, flags ...string) *rig.Project {
	t.Helper()
	p := newProject(t)
	p.CLI(append([]string{"install-" + h.Name}, flags...)...)
	return p
}

func inEach(t *testing.T, harnesses []rig.Harness, test func(*testing.T, rig.Harness)) {
	t.Parallel()
	for _, h := range harnesses {
		t.Run(h.Name, func(t *testing.T) {
			t.Parallel()
			test(t, h)
		})
	}
}

// oneTurn is a conversation of one prompt.
func oneTurn(steps ...*rig.Step) rig.Scenario {
	return rig.Scenario{Turns: []rig.Turn{rig.Prompt("Do the work.", steps...)}}
}

// promises names what holds only when world-model does its job.
type promises map[string]bool

func (ps promises) mustHold(t *testing.T) {
	t.Helper()
	for name, held := range ps {
		if !held {
			t.Errorf("not so: %s", name)
		}
	}
}

// mustAllFail shows that the promises can fail, and that nothing acts where nothing should.
func (ps promises) mustAllFail(t *testing.T) {
	t.Helper()
	for name, held := range ps {
		if held {
			t.Errorf("so, though world-model should play no part: %s", name)
		}
	}
}

func mustHave(t *testing.T, p *rig.Project, files ...string) {
	t.Helper()
	for _, name := range files {
		if !p.Has(name) {
			t.Errorf("the allowed call that writes %s did not run", name)
		}
	}
}
