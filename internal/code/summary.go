package code

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/changeset"
	"worldmodel/internal/plural"
)

// Summary counts a worktree's entries.
type Summary struct {
	Files     int                    `json:"files"` // that have an outline
	Lines     int                    `json:"lines"`
	Symbols   int                    `json:"symbols"`
	Languages map[string]int         `json:"languages"`
	Broken    int                    `json:"syntax_errors"` // files
	Generated int                    `json:"generated"`
	Skipped   map[changeset.Skip]int `json:"skipped"`
	Complete  bool                   `json:"complete"` // the last refresh ran to its end
}

// treeState is what the last refresh of a worktree found.
type treeState struct {
	Summary
	Root   string `json:"root"`
	Commit string `json:"commit"`
	Branch string `json:"branch"`
}

// Summary is as of the last refresh.
func (x *Index) Summary() Summary { return x.state().Summary }

func (x *Index) state() (state treeState) {
	_ = json.Unmarshal([]byte(x.get(treePrefix+x.tree)), &state) // without one, all is new
	return state
}

func encodeJSON(value any) string {
	data, _ := json.Marshal(value) // it is only text and numbers
	return string(data)
}

func summarize(entries map[string]File, passed map[changeset.Skip]int) Summary {
	s := Summary{Languages: map[string]int{}, Skipped: maps.Clone(passed)}
	for _, f := range entries {
		if f.Skip != "" {
			s.Skipped[f.Skip]++
			continue
		}
		s.Files, s.Lines, s.Symbols = s.Files+1, s.Lines+f.Lines, s.Symbols+f.symbols
		s.Languages[f.Language]++
		s.Broken, s.Generated = s.Broken+len(flag(f.Broken)), s.Generated+len(flag(f.Generated))
	}
	return s
}

func (s Summary) String() string {
	text := fmt.Sprintf("%s in %s", plural.Count(s.Symbols, "symbol"), plural.Count(s.Files, "file"))
	if s.Files > 0 {
		text += " (" + byCount(s.Languages) + ")"
	}
	if !s.Complete {
		text += ", so far"
	}
	return text
}

func byCount[K ~string](counts map[K]int) string {
	names := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(names, func(a, b K) int { return counts[b] - counts[a] })
	var parts []string
	for _, name := range names {
		parts = append(parts, fmt.Sprint(counts[name], " ", strings.ReplaceAll(string(name), "_", " ")))
	}
	return strings.Join(parts, ", ")
}

// Report is what one refresh did.
type Report struct {
	Summary
	Parsed  int     `json:"parsed"`
	Removed int     `json:"removed"`
	Rebuilt bool    `json:"rebuilt"`
	Seconds float64 `json:"seconds"`
}

func (r Report) String() string {
	text := fmt.Sprintf("Indexed %s.\nParsed %s in %s.", r.Summary, plural.Count(r.Parsed, "file"), time.Duration(r.Seconds*float64(time.Second)).Round(10*time.Millisecond))
	if r.Rebuilt {
		text += " The index was made anew."
	}
	if r.Generated > 0 {
		text += fmt.Sprintf("\nGenerated or vendored, and so listed last: %s.", plural.Count(r.Generated, "file"))
	}
	if r.Broken > 0 {
		text += fmt.Sprintf("\nIndexed as far as the parser could follow: %s.", plural.Count(r.Broken, "file"))
	}
	if len(r.Skipped) > 0 {
		text += "\nSkipped: " + byCount(r.Skipped) + "."
	}
	return text
}
