//go:build e2e

// Package repeats_test is the paired benchmark of repeated mistakes. docs/development.md says how to run it.
package repeats_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"worldmodel/internal/e2e/rig"
)

var (
	all  = flag.Bool("all", false, "run the whole benchmark")
	live = flag.String("real", "", "use a real model, with your key and the network: `HARNESS[:MODEL]`")
)

func TestMain(m *testing.M) {
	if flag.Parse(); *live == "" {
		os.Exit(rig.Isolate(m))
	}
	os.Exit(m.Run()) // what is scripted refuses to start a harness here
}

// realAccount reads the value of -real, and the key that goes with it.
func realAccount(choice string, env func(string) string) (rig.Harness, rig.Account, error) {
	name, model, _ := strings.Cut(choice, ":")
	i := slices.IndexFunc(rig.Harnesses(), func(h rig.Harness) bool { return h.Name == name })
	maker, url := "OPENAI", "https://api.openai.com"
	if name == "claude" {
		maker, url = "ANTHROPIC", "https://api.anthropic.com"
	}
	url = strings.TrimSuffix(strings.TrimSuffix(cmp.Or(env(maker+"_BASE_URL"), url), "/"), "/v1")
	switch key := env(maker + "_API_KEY"); {
	case i < 0 || name == "pi" && model == "":
		return rig.Harness{}, rig.Account{}, errors.New("-real takes claude, codex, claude:MODEL, codex:MODEL or pi:MODEL")
	case key == "":
		return rig.Harness{}, rig.Account{}, fmt.Errorf("-real=%s needs your key in %s_API_KEY", name, maker)
	default:
		return rig.Harnesses()[i], rig.Account{URL: url, Key: key, Model: model}, nil
	}
}

func TestBenchmark(t *testing.T) {
	if !*all {
		t.Skip("run it with `make repeats`")
	}
	table := table{harnesses: rig.Harnesses(), arms: []arm{without, complying, insisting}, outcomes: map[cell]outcome{}}
	caption := "A scripted model, which always tries the mistake first. This measures world-model's plumbing, and no model's behaviour."
	var account *rig.Account
	if *live != "" {
		h, found, err := realAccount(*live, os.Getenv)
		if err != nil {
			t.Fatal(err)
		}
		account, table.harnesses, table.arms = &found, []rig.Harness{h}, []arm{without, {title: "with", installed: true}}
		caption = "The model at " + found.URL + " (-real=" + *live + "), one trial in each cell."
	}
	t.Cleanup(func() { fmt.Printf("\n%s\n\n%s\n", caption, &table) })
	for _, h := range table.harnesses {
		for _, task := range tasks {
			for _, arm := range table.arms {
				t.Run(h.Name+"/"+task.name+"/"+arm.title, func(t *testing.T) {
					t.Parallel()
					got := trial(t, h, account, task, arm)
					if account == nil && (!got.erred || !arm.installed && !got.repeated) {
						t.Fatalf("the script's mistake was not counted: %+v", got)
					}
					table.add(cell{h.Name, task.name, arm}, got)
				})
			}
		}
	}
}

func TestOneTaskIsRepeatedWithoutWorldModelAndNotWithIt(t *testing.T) {
	for arm, want := range map[arm]outcome{without: {erred: true, repeated: true}, complying: {erred: true, proper: true}} {
		t.Run(arm.title, func(t *testing.T) {
			t.Parallel()
			if got := trial(t, rig.Claude(), nil, tasks[0], arm); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestTheRealModeGivesEachHarnessTheUsersKey(t *testing.T) {
	for _, h := range rig.Harnesses() {
		t.Run(h.Name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			base, turn := commit(p), rig.Prompt("Look.", rig.Shell("command -v npm > found"))
			standIn, maker := p.StandIn(h, turn), map[bool]string{true: "ANTHROPIC", false: "OPENAI"}[h.Name == "claude"]
			env := map[string]string{maker + "_API_KEY": standIn.Key, maker + "_BASE_URL": standIn.URL + "/v1/"}
			choice := map[string]string{"claude": "claude", "codex": "codex", "pi": "pi:theirs"}[h.Name]
			chosen, account, err := realAccount(choice, func(name string) string { return env[name] })
			if err != nil || account.URL != standIn.URL {
				t.Fatalf("got %+v, %v", account, err)
			}
			p.PlayLive(chosen, account, rig.Scenario{Turns: []rig.Turn{turn}})
			if got := changes(p, base); got != "found: "+p.Home+"/stubs/npm\n" {
				t.Errorf("the work tree gained %q, and not the path of npm's stub", got)
			}
		})
	}
}
