package fixes

import (
	"context"
	"path"
	"slices"
	"sync"

	"worldmodel/internal/action"
	"worldmodel/internal/afteredit"
	"worldmodel/internal/changeset"
	"worldmodel/internal/codecheck"
	"worldmodel/internal/commits"
	"worldmodel/internal/fixline"
	"worldmodel/internal/git"
	"worldmodel/internal/handiwork"
)

// maxUncommitted is how many other files are searched for lines that an earlier call has moved.
const maxUncommitted = 200

// changed is a file of the job.
type changed struct {
	*codecheck.File
	*fixline.Change
	isWhole bool // all of its text before is known
}

// search is one job's.
type search struct {
	job         codecheck.Job
	files       []changed
	homes       map[string]*fixline.Code
	uncommitted func() []*fixline.Change
}

func find(ctx context.Context, job codecheck.Job) (found []undoing) {
	files := slices.DeleteFunc(slices.Clone(job.Files), func(f *codecheck.File) bool { return !handiwork.IsCode(f.Name) })
	if job.Occasion == codecheck.Whole || len(files)+len(job.Removed) == 0 {
		return nil
	}
	fixes := known(ctx, job, files)
	if len(fixes) == 0 {
		return nil
	}
	files = append(files, inRemovedFolders(ctx, job, fixes)...)
	s := &search{job: job, homes: map[string]*fixline.Code{}}
	s.uncommitted = sync.OnceValue(func() []*fixline.Change { return uncommitted(ctx, job, files) })
	for _, f := range files {
		before, isWhole := f.Before()
		if after, isText := f.Text(); (isText || job.View.Kind(f.Name) == changeset.Missing) && max(len(before), len(after)) <= afteredit.MaxFileSize {
			s.files = append(s.files, changed{f, fixline.Compare(f.Name, before, after), isWhole})
		}
	}
	for _, f := range s.files {
		if ctx.Err() == nil && (!f.IsLayout() || !f.isWhole) {
			found = append(found, s.undoneIn(f, fixes)...)
		}
	}
	return found
}

// inRemovedFolders returns the source files that have gone with their folder, as they were last committed.
// Of too many, it takes those in which fixes were made.
func inRemovedFolders(ctx context.Context, job codecheck.Job, fixes []fixline.Fix) (files []*codecheck.File) {
	if len(job.Removed) == 0 {
		return nil
	}
	listed, _ := git.Output(ctx, job.Project.Root, append([]string{"--literal-pathspecs", "ls-tree", "-rz", "--name-only", "HEAD", "--"}, job.Removed...)...)
	names := slices.DeleteFunc(git.Names(listed), func(name string) bool { return !handiwork.IsCode(name) || hasName(job.Files, name) })
	if len(names) > afteredit.MaxFiles {
		homes := map[string]bool{}
		for _, fix := range fixes {
			homes[fix.File] = true
		}
		names = slices.DeleteFunc(names, func(name string) bool { return !homes[name] })
	}
	for _, name := range names[:min(len(names), afteredit.MaxFiles)] {
		files = append(files, codecheck.Edited(ctx, job.Project.Root, job.View, afteredit.File{Name: name, WasCommitted: true}, action.Call{}))
	}
	return files
}

func hasName(files []*codecheck.File, name string) bool {
	return slices.ContainsFunc(files, func(f *codecheck.File) bool { return f.Name == name })
}

// undoneIn tells of each line once, with the first fix that has it.
func (s *search) undoneIn(f changed, fixes []fixline.Fix) (found []undoing) {
	told := map[fixline.Loss]bool{}
	for _, fix := range fixes {
		u := undoing{file: f.File, fix: fix}
		for _, text := range fix.Lines {
			if loss, isLost := s.loss(f, fix.File, text); isLost && !told[loss] && !s.isElsewhere(f, loss) {
				u.losses, told[loss] = append(u.losses, loss), true
			}
		}
		if len(u.losses) > 0 {
			found = append(found, u)
		}
	}
	return found
}

// loss looks in a file for a line of a fix that was made in home.
func (s *search) loss(f changed, home, text string) (loss fixline.Loss, isLost bool) {
	line, ok := fixline.Parse(text)
	isHome := home == f.Name || home == f.From && s.job.View.Kind(home) == changeset.Missing
	switch {
	case !ok:
	case !f.isWhole && !f.Change.Before.Has(line) && (isHome || line.IsDistinctive()) && f.Had(line.Sketch()):
		loss, isLost = f.LosesUnread(line)
	case isHome:
		loss, isLost = f.Loses(line)
	case !commits.IsTest(f.Name):
		loss, isLost = f.LosesMoved(line)
	}
	return loss, isLost && (isHome || !s.wasAtHome(home, line))
}

// wasAtHome reports whether a line was still where its fix put it, so that any other is only a copy.
func (s *search) wasAtHome(home string, line fixline.Line) bool {
	for _, f := range s.files {
		if f.Name == home {
			return f.Change.Before.Has(line)
		}
	}
	if s.homes[home] == nil {
		text, _ := s.job.View.Read(home)
		s.homes[home] = fixline.Read(home, text)
	}
	return s.homes[home].Has(line)
}

// isElsewhere reports whether what a file has lost has gone into another.
func (s *search) isElsewhere(from changed, loss fixline.Loss) bool {
	return slices.ContainsFunc(s.files, func(f changed) bool { return f.Name != from.Name && (f.From == from.Name || f.Gains(loss)) }) ||
		s.job.Occasion == codecheck.Edit && slices.ContainsFunc(s.uncommitted(), func(c *fixline.Change) bool { return c.Gains(loss) })
}

// uncommitted returns what has changed since the last commit in the source files other than these.
func uncommitted(ctx context.Context, job codecheck.Job, own []*codecheck.File) (changes []*fixline.Change) {
	diff, err := changeset.Range(ctx, job.Project.Root, "HEAD")
	if err != nil {
		return nil
	}
	for _, file := range diff.Sides[0] {
		isNamesake := slices.ContainsFunc(own, func(f *codecheck.File) bool { return path.Base(f.Name) == path.Base(file.Path) })
		if hasName(own, file.Path) || !handiwork.IsCode(file.Path) || len(changes) >= maxUncommitted && !isNamesake {
			continue
		}
		if text, isText := job.View.Read(file.Path); isText && len(text) <= afteredit.MaxFileSize {
			before := ""
			if !hasName(own, file.From) {
				before = job.View.Before(file)
			}
			changes = append(changes, fixline.Compare(file.Path, before, text))
		}
	}
	return changes
}
