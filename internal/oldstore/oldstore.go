// Package oldstore imports a store of World Model MCP, whose files it only reads. docs/reference/moving.md says what each table becomes.
package oldstore

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"time"

	"worldmodel/internal/keys"
	"worldmodel/internal/memory"
	"worldmodel/internal/oldrecord"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/sysfile"
)

// Options may be left empty.
type Options struct {
	DryRun bool
	Again  bool           // also take the rows that were imported before, and then undone or purged
	Env    project.Env    // by which the old tool's list of projects and the user's own rules are found
	Zone   *time.Location // of the times that name none; the local one if nil
}

// importer is one run.
type importer struct {
	Options
	ctx     context.Context
	project project.Project
	dir     string
	now     time.Time
	roots   oldrecord.Roots

	report    Report
	intake    store.Intake
	databases map[string]*database
	seen      map[[keys.HashSize]byte]bool
	err       error // the first that ends the run; damage does not
}

// Import takes the store in dir, or in the project at dir. Damage is no error: the report names it, and the rest is imported.
func Import(ctx context.Context, p project.Project, dir string, options Options) (Report, error) {
	dir, err := locate(dir)
	if err != nil {
		return Report{}, err
	}
	if options.Zone = cmp.Or(options.Zone, time.Local); options.Env == nil {
		options.Env = func(string) string { return "" }
	}
	im := &importer{
		Options: options, ctx: ctx, project: p, dir: dir, now: time.Now().UTC(),
		report: newReport(dir, options.DryRun), databases: map[string]*database{}, seen: map[[keys.HashSize]byte]bool{},
	}
	im.intake = store.Intake{Who: memory.ByCommand, DryRun: options.DryRun, Again: options.Again, Tell: im.report.note}
	defer im.intake.Close()
	if err := im.intake.Begin(ctx, p.Store); err != nil {
		return im.report, err
	}
	if err := im.read(); err != nil {
		return im.report, err
	}
	if err := im.intake.Finish(ctx, p.Store); err != nil || options.DryRun {
		return im.report, err
	}
	return im.report, p.NoteImported(dir)
}

func locate(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for _, candidate := range []string{filepath.Join(dir, project.OldStorePath), dir, filepath.Join(dir, filepath.Base(project.OldStorePath))} {
		if project.IsOldStore(candidate) {
			return candidate, nil
		}
	}
	if sysfile.Exists(filepath.Join(dir, "db", "MANIFEST")) {
		return "", fmt.Errorf("%s is a folder with a store of this program; run `world-model export` in its project, and import that file", dir)
	}
	return "", fmt.Errorf("%s is a folder with no store of World Model MCP; name the one that has facts.db, usually %s, or a JSON Lines file", dir, project.OldStorePath)
}

func (im *importer) read() error {
	defer func() {
		for _, d := range im.databases {
			d.close()
		}
	}()
	im.openAll()
	im.findRoots()
	im.takeFacts()
	im.takeConstraints(im.takeDecisions())
	im.takeAnnotations()
	im.takeHistory()
	im.countTheRest()
	return cmp.Or(im.err, im.ctx.Err())
}

// isNew is false for a row that has been read before, as from both a spool and its table.
func (im *importer) isNew(source, row string) bool {
	key := [keys.HashSize]byte([]byte(keys.Hash(row)))
	if im.seen[key] {
		im.report.leaveOut(source, 1, "repeats of another row")
		return false
	}
	im.seen[key] = true
	return true
}

func (im *importer) add(a store.Arrival) {
	if im.err == nil {
		im.err = im.intake.Add(a)
	}
}
