package commits

import (
	"context"
	"slices"

	"worldmodel/internal/afteredit"
	"worldmodel/internal/changeset"
	"worldmodel/internal/fixline"
	"worldmodel/internal/handiwork"
	"worldmodel/internal/project"
	"worldmodel/internal/source"
)

const (
	// maxFixedFiles is the most source files, tests aside, that one fix may change.
	maxFixedFiles = 8
	// To pick out the commits of some files does not pay among few commits, or for more than maxNamed files.
	fewCommits, maxNamed = 50, 200
)

// readNew returns as many of the commits as it could read.
func readNew(ctx context.Context, p project.Project, ids []string) (commits []Commit, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	reader := changeset.NewReader(ctx, p.Root)
	defer func() { reader.Close() }()
	err = changeset.Commits(ctx, p, ids, func(logged changeset.Commit) error {
		c := readCommit(reader, logged)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if commits = append(commits, c); c.Unreadable { // git may have ended over it
			reader.Close()
			reader = changeset.NewReader(ctx, p.Root)
		}
		return nil
	})
	return commits, err
}

// readNewAbout is readNew for the commits that changed these files, or the files that they were renamed from.
func readNewAbout(ctx context.Context, p project.Project, ids, names []string) (commits []Commit, err error) {
	if len(ids) <= fewCommits || len(names) > maxNamed {
		return readNew(ctx, p, ids)
	}
	for len(names) > 0 && len(ids) > 0 && err == nil {
		var changing []string
		if changing, err = changeset.Changing(ctx, p, ids, names); err != nil {
			break
		}
		ids = slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(changing, id) })
		var found []Commit
		var older []string
		found, err = readNew(ctx, p, changing)
		for _, c := range found {
			for from, to := range c.Renamed {
				if slices.Contains(names, to) {
					older = append(older, from)
				}
			}
		}
		commits, names = append(commits, found...), older
	}
	return commits, err
}

func readCommit(reader *changeset.Reader, logged changeset.Commit) Commit {
	message := logged.Message[:min(len(logged.Message), maxMessage)]
	c := Commit{ID: logged.ID, Date: logged.Date, Reverts: reverted(message), Renamed: map[string]string{}}
	c.Sweeping = logged.Bulk || len(logged.Files) > maxFiles
	for _, file := range logged.Files {
		if file.From != "" {
			c.Renamed[file.From] = file.Path
		}
		if !c.Sweeping {
			c.Files = append(c.Files, file.Path)
		}
	}
	if !c.Sweeping && saysFix(message) {
		if c.Fixed, c.Unreadable = fixedFiles(reader, logged.Files, isMixed(subjectOf(message))); len(c.Fixed) > 0 {
			c.Subject = quotable(subjectOf(message))
		}
	}
	return c
}

// fixedFiles returns the source files whose code a fix has changed, with its lines unless they are too many, or
// mixed with those of other work.
func fixedFiles(reader *changeset.Reader, files []changeset.File, mixed bool) (fixed map[string][]string, unreadable bool) {
	files = slices.DeleteFunc(slices.Clone(files), func(f changeset.File) bool { return !handiwork.IsCode(f.Path) || IsTest(f.Path) })
	if len(files) > maxFixedFiles {
		return nil, false
	}
	fixed = map[string][]string{}
	var names []string
	var changes []*fixline.Change
	for _, file := range files {
		before, after, err := reader.Texts(file)
		if err != nil {
			fixed[file.Path], unreadable = nil, true
		} else if max(len(before), len(after)) <= afteredit.MaxFileSize && !source.IsMade(file.Path, after) {
			names, changes = append(names, file.Path), append(changes, fixline.Compare(file.Path, before, after))
		}
	}
	total, isSmall := 0, true
	for i, change := range changes {
		if !change.IsLayout() {
			lines, ok := change.Added(changes...)
			fixed[names[i]], total, isSmall = lines, total+len(lines), isSmall && ok
		}
	}
	if total > fixline.MaxLines || !isSmall || mixed {
		for name := range fixed {
			fixed[name] = nil
		}
	}
	return fixed, unreadable
}
