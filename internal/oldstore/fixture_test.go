package oldstore

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"worldmodel/internal/gittest"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
)

// fixture is a repository with a copy of the sample store.
type fixture struct {
	gittest.Repo
	t   *testing.T
	dir string
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	repo := gittest.New(t)
	f := fixture{repo, t, filepath.Join(repo.Root, project.OldStorePath)}
	f.must(os.CopyFS(f.dir, os.DirFS("testdata/v0.9.1")))
	return f
}

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) open(file string) *sqlite3.Conn {
	f.t.Helper()
	conn, err := sqlite3.Open(filepath.Join(f.dir, file))
	f.must(err)
	f.t.Cleanup(func() { _ = conn.Close() })
	// This build of SQLite lacks the full-text index that these would write.
	f.must(conn.Exec("DROP TRIGGER IF EXISTS facts_ai; DROP TRIGGER IF EXISTS facts_au; DROP TRIGGER IF EXISTS facts_ad"))
	return conn
}

func (f fixture) exec(file, sql string) {
	f.t.Helper()
	conn := f.open(file)
	f.must(conn.Exec(sql))
	f.must(conn.Close())
}

// manyFacts adds some, with the ids n1, n2 and so on.
func manyFacts(count string) string {
	return `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ` + count + `)
		INSERT INTO facts (id, fact_text, valid_at, status, evidence_type, evidence_path)
		SELECT 'n' || i, 'function f' || i || ' exists in src/a.ts', '2026-01-02T10:00:00', 'canonical', 'source_code', 'src/a.ts' FROM n`
}

func (f fixture) files() map[string]string {
	all := map[string]string{}
	f.must(filepath.WalkDir(f.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var data []byte
			data, err = os.ReadFile(path)
			all[path] = string(data)
		}
		return err
	}))
	return all
}

// run imports, and checks what must hold of every run.
func (f fixture) run(options Options) Report {
	f.t.Helper()
	if options.Zone == nil {
		options.Zone = time.UTC
	}
	before := f.files()
	report, err := Import(f.t.Context(), f.Project, f.dir, options)
	f.must(err)
	if !maps.Equal(before, f.files()) {
		f.t.Error("the old folder has changed")
	}
	for _, table := range report.Tables {
		sum := table.Added + table.Known + table.Removed
		for _, rows := range table.LeftOut {
			sum += rows
		}
		if sum != table.Rows {
			f.t.Errorf("not every row is accounted for: %+v", *table)
		}
	}
	return report
}

func (f fixture) read(use func(*store.Reader) error) {
	f.t.Helper()
	f.must(store.Read(f.t.Context(), f.Store, use))
}

func (f fixture) undo(id string) {
	f.t.Helper()
	f.must(store.Write(f.t.Context(), f.Store, func(w *store.Writer) error {
		_, err := w.Undo(id, memory.ByCommand)
		return err
	}))
}

func (f fixture) memories() map[string]memory.Memory {
	all := map[string]memory.Memory{}
	f.read(func(r *store.Reader) error {
		return r.Each(func(m memory.Memory) error {
			all[m.ID] = m
			return nil
		})
	})
	return all
}

func (f fixture) rules() map[string]learned.Rule {
	byID := map[string]learned.Rule{}
	f.read(func(r *store.Reader) error {
		all, err := r.Learned()
		for _, rule := range all {
			byID[rule.Rule.ID] = rule
		}
		return err
	})
	return byID
}

func damageOf(report Report) string {
	var lines []string
	for _, d := range report.Damaged {
		lines = append(lines, d.String())
	}
	return strings.Join(lines, "\n")
}
