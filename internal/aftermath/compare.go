package aftermath

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/rules"
	"worldmodel/internal/source"
	"worldmodel/internal/sysfile"
)

const (
	maxFileSize = 2 << 20
	// maxFiles is the most files that are read before a call, and after it.
	maxFiles = 1000
)

// version is one text of a file.
type version struct {
	survey
	findings []rules.Finding
	made     bool // by a tool, so that it is not for the model to mend
}

func (w Worktree) rulesOf(name string) []*rules.Set {
	folder, _ := path.Split(name)
	return w.Rules(strings.TrimSuffix(folder, "/"))
}

// examine knows nothing but the fingerprint of a text that cannot be judged.
func (w Worktree) examine(name, text string) version {
	v := version{survey: survey{text: fingerprint.Of(strings.ReplaceAll(text, "\r\n", "\n"))}}
	if strings.Contains(text, "\x00") || strings.HasPrefix(text, "version https://git-lfs") {
		return v
	}
	sets, scope := w.rulesOf(name), rules.Scope{Root: w.Root, Home: w.Home}
	for _, set := range sets {
		found, ok := set.Survey(w.path(name), text, scope)
		if !ok {
			return v
		}
		v.findings = append(v.findings, found...)
	}
	for _, f := range v.findings {
		v.traces = append(v.traces, f.Trace)
	}
	v.rules, v.shape = sumOf(sets), rules.Shape(text)
	v.made = len(v.findings) > 0 && (source.IsMadeByText(text) || slices.ContainsFunc(sets, func(set *rules.Set) bool { return set.Protects(w.path(name), scope) }))
	return v
}

// read takes a missing file for an empty one.
func (w Worktree) read(name string) (v version, exists bool) {
	text, err := sysfile.Read(w.path(name), maxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		text = []byte(tooLarge)
	}
	return w.examine(name, string(text)), !errors.Is(err, fs.ErrNotExist)
}

func (b baseline) wasMissing(name string) bool { return b.dirty[name].text == fingerprint.Of("") }

// resurvey reads the dirty files that have changed since they were last read, and reports whether there were any.
func (w Worktree) resurvey(ctx context.Context, b baseline) (changed bool) {
	looked := 0
	for _, name := range slices.Sorted(maps.Keys(b.dirty)) {
		old, now := b.dirty[name], survey{}
		if looked < maxFiles && ctx.Err() == nil && !source.IsMadeByName(name) {
			looked++
			var stamp sysfile.Stamp
			stamp.Add(w.path(name), w.Now)
			seal := fingerprint.Of(string(stamp.Bytes), sumOf(w.rulesOf(name)))
			if old.stamp == seal {
				continue
			}
			v, _ := w.read(name)
			if now = v.survey; !stamp.Unsettled {
				now.stamp = seal
			}
		}
		b.dirty[name], changed = now, changed || now.text != "" || old.text != ""
	}
	return changed
}

// compare returns what has happened to files since the baseline, or for those that it does not name since HEAD.
func (w Worktree) compare(ctx context.Context, old baseline, touched []string) (Outcome, error) {
	outcome := Outcome{Before: map[string]Before{}}
	touched = slices.DeleteFunc(touched, func(name string) bool { return source.IsMadeByName(name) || strings.ContainsAny(name, "\r\n") })
	if len(touched) == 0 {
		return outcome, nil
	}
	if len(touched) > maxFiles { // the other half of a move could be among those left out
		return outcome, fmt.Errorf("%w of %d files changed by one script", action.ErrLimit, maxFiles)
	}
	atHead := map[string]version{}
	if err := w.committed(ctx, touched, func(name, text string) { atHead[name] = w.examine(name, text) }); err != nil {
		return outcome, err
	}
	var revisions []rules.Revision
	for _, name := range touched {
		if ctx.Err() != nil {
			break
		}
		head, tracked := atHead[name]
		if !tracked {
			head = w.examine(name, "")
		}
		before, wasDirty := old.dirty[name]
		if !wasDirty {
			before = head.survey
		}
		after, exists := w.read(name)
		if after.text == before.text || before.text == "" {
			continue
		}
		// A new file that is not code is more likely a report or a build's product than a part of the project.
		if tracked || isGovernedCode(name, after.rules) {
			outcome.Changes = append(outcome.Changes, action.Change{Path: w.path(name), Existed: true, Deleted: !exists, Opaque: true})
			if before.text == head.text {
				outcome.Clean = append(outcome.Clean, name)
			}
		}
		if before.rules == after.rules && after.rules != "" && !after.made && after.shape != before.shape && (!tracked || after.shape != head.shape) {
			revisions = append(revisions, rules.Revision{Before: before.traces, After: after.findings})
			outcome.Before[name] = before.before()
		}
	}
	outcome.Added = rules.Added(revisions)
	return outcome, nil
}

func isGovernedCode(name, governing string) bool {
	return governing != "" && source.NewFile(name, "").Language.IsProgram()
}
