package foresee_test

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"worldmodel/internal/action"
)

func TestForeseenFilesAreThoseThatBashLeaves(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the scripts use GNU's tools")
	}
	data, err := os.ReadFile("testdata/bash.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, script := range strings.Split(string(data), "\n\n")[1:] {
		t.Run(script[:min(len(script), 40)], func(t *testing.T) {
			for _, tool := range []string{"bash", "perl", "patch", "git", "python3", "node"} {
				if _, err := exec.LookPath(tool); err != nil && (tool == "bash" || strings.Contains(script, tool+" ")) {
					t.Skip(tool, "is not installed")
				}
			}
			dir := workspace(t)
			foreseen := applied(t, snapshot(t, dir), mustForesee(t, action.Call{Tool: action.Shell, Dir: dir, Text: script}))
			bash := exec.Command("bash", "-c", script)
			bash.Dir, bash.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "LC_ALL=C.UTF-8"}
			output, _ := bash.CombinedOutput() // some scripts fail on purpose
			if left := snapshot(t, dir); !maps.Equal(foreseen, left) {
				for path := range maps.Keys(left) {
					if text, ok := foreseen[path]; ok && text == left[path] {
						delete(foreseen, path)
						delete(left, path)
					}
				}
				t.Errorf("%s\nforeseen %q\nbut left %q\n%s", script, foreseen, left, output)
			}
		})
	}
}

func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func applied(t *testing.T, before map[string]string, act action.Action) map[string]string {
	t.Helper()
	after := maps.Clone(before)
	for _, c := range act.Changes {
		for path, text := range before {
			if rest, ok := strings.CutPrefix(path, c.From+"/"); ok && c.Tree && c.From != "" {
				after[c.Path+"/"+rest] = text
			}
			if c.Tree && c.Deleted && strings.HasPrefix(path, c.Path+"/") {
				delete(after, path)
			}
		}
		if _, existed := before[c.Path]; !c.Tree && c.Existed != existed {
			t.Errorf("%s: Existed is %v", c.Path, c.Existed)
		}
		switch {
		case c.Deleted:
			delete(after, c.Path)
		case !c.Tree:
			after[c.Path] = c.After
			if c.Before != before[c.Path] && (c.From == "" || c.Before != before[c.From]) {
				t.Errorf("%s: Before is %q", c.Path, c.Before)
			}
		}
	}
	return after
}
