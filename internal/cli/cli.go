// Package cli is the command line of world-model. A command binds flags and prints; the work is done elsewhere.
package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"worldmodel/internal/console"
	"worldmodel/internal/faults"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/terminal"
	"worldmodel/internal/version"
)

const (
	exitOK       = 0
	exitFindings = 1
	exitError    = 2
)

// errFindings ends a command that has already printed what it found.
var errFindings = errors.New("findings")

// app is what every command has of the world around it.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	env            project.Env
	projectDir     string
	misuse         error // found by help, which cannot return it
}

// Run runs one command line and returns its exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer, env project.Env) int {
	a, began := &app{stdin: stdin, stdout: stdout, stderr: stderr, env: env}, time.Now()
	root := newRoot(a, args)
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	ran, err := root.ExecuteC()
	if err = cmp.Or(err, a.misuse); env.Debugs() {
		a.trace(ran, began, err)
	}
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		fmt.Fprintln(stderr, console.PaletteOf(stderr, env).Paint(console.Bad, "world-model:"), terminal.Escape(err.Error()))
		return exitError
	}
}

// trace leaves out the arguments, which may be the text that is being purged.
func (a *app) trace(cmd *cobra.Command, began time.Time, failure error) {
	found, _ := a.project() // outside one, the spare store takes the log
	working, outcome := found.WorkingStore(a.env), "ok"
	if working == "" {
		return
	}
	if failure != nil {
		outcome = failure.Error()
	}
	faults.Trace(working, began, fmt.Sprintf("%s version=%s root=%s: %s", cmd.CommandPath(), version.Version, found.Root, outcome))
}

// dir is the folder that the command acts in.
func (a *app) dir() (string, error) {
	dir, err := filepath.Abs(a.fromDir("."))
	if err == nil && !sysfile.IsDir(dir) {
		err = fmt.Errorf("%s is not a folder; check --project-dir", dir)
	}
	// A shell may stand in a project by way of a link to one of its folders.
	if _, found := project.Find(dir, a.env); !found {
		target, _ := filepath.EvalSymlinks(dir)
		if _, found := project.Find(target, a.env); found && target != "" {
			return target, err
		}
	}
	return dir, err
}

// fromDir is the file that a path names for a command started in --project-dir.
// It expands ~/, as no shell does after an equals sign.
func (a *app) fromDir(path string) string {
	return a.env.Path(a.env.Path(".", a.projectDir), path)
}

// project is the project that the command acts on.
func (a *app) project() (project.Project, error) {
	dir, err := a.dir()
	if err != nil {
		return project.Project{}, err
	}
	found, ok := project.Find(dir, a.env)
	if !ok {
		return found, fmt.Errorf("%s is in no project; run this in a git repository, or run `mkdir .world-model` to make this folder one", dir)
	}
	return found, nil
}

// printJSON also escapes the control characters that JSON allows as they are.
func (a *app) printJSON(value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(a.stdout, terminal.Escape(text.String()))
	return err
}

func addJSONFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
}
