package backtest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/changeset"
	"worldmodel/internal/rules"
)

// docs/reference/check.md gives the reasons for these.
const (
	// Recent is how many of the newest commits show a project's habits.
	Recent      = 50
	habitual    = 3  // commits that break a rule
	enoughSince = 10 // commits after a sentence was written, from which on those before it no longer count
)

// Habit is how many of the newest commits break a rule, out of how many that count.
type Habit struct {
	Broken int `json:"broken"`
	Of     int `json:"of"`
}

// Apply drops a rule to a warning if it is in doubt and the project keeps breaking it.
func (h Habit) Apply(r rules.Rule) rules.Rule {
	if h.Broken >= habitual && mayDrop(r) {
		r.Enforce, r.Note = rules.Warn, fmt.Sprintf("only warns: %d of the last %d commits break it", h.Broken, h.Of)
	}
	return r
}

func mayDrop(r rules.Rule) bool {
	return r.Origin != rules.Written && !r.IsAdvice() && r.Enforce == rules.Pushback
}

// InDoubt reports whether history could drop a rule, or a part of one, to a warning.
func InDoubt(r rules.Rule) bool { return mayDrop(r) && !evidence(r).IsAdvice() }

// record is a rule's recent past. A commit's age is how many newer ones there are.
type record struct {
	breaches []int // ages
	since    int   // the age of the commit that wrote the sentence; 0 if none did
}

func (r *record) noteBreach(age int) {
	if age < Recent && !slices.Contains(r.breaches, age) {
		r.breaches = append(r.breaches, age)
	}
}

// noteWritten keeps the oldest, so that a sentence which was taken out and put back keeps its past.
func (r *record) noteWritten(age int) {
	if age < Recent {
		r.since = age
	}
}

func (r *record) habit(commits int) Habit {
	h := Habit{Of: min(commits, Recent)}
	if r.since >= enoughSince {
		h.Of = r.since
	}
	for _, age := range r.breaches {
		if age < h.Of {
			h.Broken++
		}
	}
	return h
}

// sentences has, for each instruction file, the line on which each inferred rule stands, by the number of its result.
type sentences map[string]map[int]string

func findSentences(root string, results []Result) sentences {
	found, lines := sentences{}, map[string][]string{}
	for i, result := range results {
		source := result.Parts[0].Source
		if !result.Tested || result.Parts[0].Origin == rules.Written || !filepath.IsLocal(source.File) {
			continue
		}
		file := throughLinks(root, source.File)
		if found[file] == nil {
			found[file], lines[file] = map[int]string{}, strings.Split(changeset.TextOnDisk(filepath.Join(root, file)), "\n")
		}
		if source.Line > 0 && source.Line <= len(lines[file]) {
			found[file][i] = strings.TrimLeft(squeeze(lines[file][source.Line-1]), "\ufeff-*+>0123456789.) ")
		}
	}
	return found
}

// throughLinks returns the file that commits change when CLAUDE.md, say, is a link.
func throughLinks(root, file string) string {
	target, _ := filepath.EvalSymlinks(filepath.Join(root, file))
	if name, inside := changeset.FromRoot(root, target); inside && target != "" {
		return name
	}
	return file
}

// addedBy returns the numbers of the results whose sentence the commit writes.
func (s sentences) addedBy(commit changeset.Commit, reader *changeset.Reader) (written []int, err error) {
	for _, file := range commit.Files {
		if len(s[file.Path]) == 0 {
			continue
		}
		before, after, err := reader.Texts(file)
		if err != nil {
			return nil, err
		}
		before, after = squeeze(before), squeeze(after)
		for i, line := range s[file.Path] {
			if strings.Contains(after, line) && !strings.Contains(before, line) {
				written = append(written, i)
			}
		}
	}
	return written, nil
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
