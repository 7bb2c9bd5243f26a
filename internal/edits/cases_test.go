package edits

import (
	"go/format"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"worldmodel/internal/gittest"
	"worldmodel/internal/handiwork"
	"worldmodel/internal/learn"
	"worldmodel/internal/learned"
	"worldmodel/internal/store"
)

// sequence is one case of testdata/sequences.txt, whose head describes the format.
type sequence struct {
	name  string
	wants []string
	parts []part
}

type part struct {
	header []string
	lines  []string
}

func sequences(t testing.TB) (all []sequence) {
	data, err := os.ReadFile("testdata/sequences.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range strings.Split(string(data), "\n== ")[1:] {
		lines := strings.Split(strings.TrimSpace(text), "\n")
		s := sequence{name: lines[0]}
		for _, line := range lines[1:] {
			if want, ok := strings.CutPrefix(line, "=> "); ok {
				s.wants = append(s.wants, want)
			} else if header, ok := strings.CutPrefix(line, "@ "); ok {
				s.parts = append(s.parts, part{header: strings.Fields(header)})
			} else {
				last := &s.parts[len(s.parts)-1]
				last.lines = append(last.lines, line)
			}
		}
		all = append(all, s)
	}
	return all
}

// text joins the lines that have one of the marks.
func (p part) text(marks string, n int) (text string) {
	for _, line := range p.lines {
		if line += " "; strings.Contains(marks, line[:1]) {
			text += strings.ReplaceAll(strings.TrimRight(line[1:], " "), "§", strconv.Itoa(n)) + "\n"
		}
	}
	return text
}

// player plays the agent and the user in a repository.
type player struct {
	*testing.T
	gittest.Repo
	n     int
	left  []Change
	clock time.Time
}

func (p *player) play(part part) {
	mode, names := part.header[0], part.header[1:]
	for _, name := range names {
		p.n++
		change := Change{Name: name, Before: part.text(" -.<", p.n), After: part.text(" +.", p.n)}
		if mode == "project" {
			p.Write(gittest.Files{name: change.After})
			continue
		}
		change.Wrote = handiwork.Added(part.text(".<~", p.n), change.Before)
		if mode == "gofmt" {
			formatted, err := format.Source([]byte(change.Before))
			if change.After = string(formatted); err != nil || change.After == change.Before {
				p.Fatalf("gofmt changed nothing: %v", err)
			}
		}
		if p.left = append(p.left, change); mode == "turns" {
			p.prompt()
		}
	}
}

func (p *player) prompt() {
	p.clock = p.clock.Add(time.Second)
	note := handiwork.Note{At: p.clock, Harness: "claude", Git: handiwork.PositionOf(p.Project)}
	for _, change := range p.left {
		p.Write(gittest.Files{change.Name: change.Before})
		if file, ok := handiwork.Read(p.Root, change.Name, p.clock); ok && handiwork.IsCode(change.Name) {
			file.Wrote = change.Wrote
			note.Files = append(note.Files, file)
		}
		p.Write(gittest.Files{change.Name: change.After})
	}
	p.left = nil
	outcomes, err := Learn(p.Context(), p.Project, func(string) string { return "" }, note)
	if err != nil || slices.ContainsFunc(outcomes, func(o learn.Outcome) bool { return o.Kind == learn.Refused }) {
		p.Fatal(outcomes, err)
	}
}

func (p *player) learned() (described []string) {
	err := store.Read(p.Context(), p.Store, func(r *store.Reader) error {
		all, err := r.Learned()
		for _, one := range all {
			described = append(described, describe(one))
		}
		return err
	})
	if err != nil {
		p.Fatal(err)
	}
	slices.Sort(described)
	return described
}

func describe(one learned.Rule) string {
	rule := one.Rule
	text := string(one.State) + " " + strings.Join(rule.Forbid, "")
	if len(rule.ForbidImport) > 0 {
		text += "import " + rule.ForbidImport[0]
	}
	text += " in " + strings.Join(rule.Paths, " ")
	if len(rule.Except) > 0 {
		text += " but tests"
	}
	return text + ": " + rule.Message
}

func TestSequences(t *testing.T) {
	for _, s := range sequences(t) {
		t.Run(s.name, func(t *testing.T) {
			p := &player{T: t, Repo: gittest.New(t), clock: time.Now().Add(time.Minute)}
			if err := p.Store.Create(); err != nil {
				t.Fatal(err)
			}
			for _, part := range s.parts {
				p.play(part)
			}
			p.prompt()
			if got := p.learned(); !slices.Equal(got, s.wants) {
				t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(s.wants, "\n"))
			}
		})
	}
}

func nothingIsOwn(*language, string, string) bool { return false }

// FuzzCompare holds that a swap quotes both texts, and that white space at the ends of lines teaches nothing.
func FuzzCompare(f *testing.F) {
	for _, s := range sequences(f) {
		last := s.parts[len(s.parts)-1]
		f.Add(filepath.Ext(last.header[1]), last.text(" -.<", 1), last.text(" +.", 1))
	}
	lineEnds := regexp.MustCompile(`([;{),])\n`)
	f.Fuzz(func(t *testing.T, ending, before, after string) {
		change := Change{Name: "src/a" + ending, Before: before, After: after, Wrote: handiwork.Added("", before)}
		c := compare(change, nothingIsOwn)
		if c == nil {
			return
		}
		for _, s := range c.swaps() {
			isQuoted := s.IsImport || strings.Contains(before, s.before) && strings.Contains(after, s.after)
			if c.keeps(s.habit); s.Pattern == "" || !isQuoted {
				t.Errorf("%+v", s)
			}
		}
		change.After = lineEnds.ReplaceAllString(before, "$1 \n")
		if swaps := compare(change, nothingIsOwn).swaps(); len(swaps) > 0 {
			t.Errorf("white space taught %+v", swaps)
		}
	})
}

func BenchmarkCompareLargestFile(b *testing.B) {
	var before strings.Builder
	for i := 0; before.Len() < handiwork.MaxFileSize; i++ {
		before.WriteString("console.log('step', cart.items[" + strconv.Itoa(i) + "])\n")
	}
	change := Change{"a.ts", before.String(), strings.ReplaceAll(before.String(), "console.log", "logger.debug"), handiwork.Added("", before.String())}
	for b.Loop() {
		if len(compare(change, nothingIsOwn).swaps()) == 0 {
			b.Fatal("no swap")
		}
	}
}
