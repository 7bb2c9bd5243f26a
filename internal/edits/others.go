package edits

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"worldmodel/internal/action"
	"worldmodel/internal/conversation"
	"worldmodel/internal/git"
	"worldmodel/internal/handiwork"
	"worldmodel/internal/project"
	"worldmodel/internal/redact"
)

const (
	maxSteps = 2000
	// recentCommits is how many, on any branch or in a reflog, are searched for text that git has brought back.
	recentCommits = 200
	// clockSlack is how far the file system's clock may be from the hooks'.
	clockSlack = time.Hour
	// timeStep is the coarsest in which a file system tells the time.
	timeStep = 2 * time.Second
)

// touchedByAgents returns a test of whether some agent's call may have changed a file since a time.
func touchedByAgents(p project.Project, since time.Time) func(name string) bool {
	anywhere, names := false, map[string]bool{}
	for mark := range conversation.OfWorktree(p.Store, "", p.Root).Marks().Of(conversation.Began) { // also a script that is still running
		anywhere = anywhere || mark.At.After(since)
	}
	for _, file := range conversation.ActiveSince(p.Store, since.Add(-clockSlack)) {
		for _, step := range file.Steps(maxSteps) {
			switch call := step.Call; {
			case !step.At.After(since) || !handiwork.MayWrite(step):
			case step.IsCommand() || call.Tool == action.Patch:
				anywhere = anywhere || strings.HasPrefix(call.Dir+string(filepath.Separator), p.Root+string(filepath.Separator)) ||
					strings.Contains(call.Text, p.Root) || strings.Contains(call.Text, "../")
			default:
				names[filepath.Base(call.Path)] = true // its folder may have another name, by way of a link
			}
		}
	}
	return func(name string) bool { return anywhere || names[filepath.Base(name)] }
}

// repository answers what git knew before the user's edits.
type repository struct {
	project.Project
	made    []string // the commits since, which hold those edits
	earlier []string
}

// isRestored returns a test of whether a swap's new text was in some earlier version of the file, as it is after
// `git restore`, `git stash apply` or `git cherry-pick -n`. Those leave no trace in a reflog.
func (r *repository) isRestored(ctx context.Context, change Change) (func(swap) bool, error) {
	versions, err := r.versions(ctx, change.Name)
	if strings.Contains(versions, "\n"+change.After+"\n") {
		return func(swap) bool { return true }, err
	}
	had := map[uint32]bool{}
	for line := range strings.Lines(versions) {
		had[handiwork.Gist(line)] = true
	}
	return func(s swap) bool { return s.to != "" && had[handiwork.Gist(s.line)] }, err
}

// versions returns the distinct texts that a file has had, each after a line of git's.
func (r *repository) versions(ctx context.Context, name string) (string, error) {
	if r.CommonDir == "" {
		return "", nil
	}
	if r.earlier == nil {
		output, err := git.Output(ctx, r.Root, "rev-list", "--all", "--reflog", "--max-count="+strconv.Itoa(recentCommits))
		if err != nil {
			return "", err
		}
		r.earlier = append(slices.DeleteFunc(strings.Fields(string(output)), func(id string) bool { return slices.Contains(r.made, id) }), r.base())
	}
	found, err := r.catFile(ctx, "--batch-check=%(objectname) %(objectsize)", strings.Join(r.earlier, ":"+name+"\n")+":"+name+"\n")
	if err != nil {
		return "", err
	}
	var blobs []string
	for line := range strings.Lines(found) {
		id, size, _ := strings.Cut(strings.TrimSpace(line), " ")
		if n, err := strconv.Atoi(size); err == nil && n <= 2*handiwork.MaxFileSize && !slices.Contains(blobs, id) {
			blobs = append(blobs, id)
		}
	}
	if len(blobs) == 0 {
		return "", nil
	}
	return r.catFile(ctx, "--batch", strings.Join(blobs, "\n")+"\n")
}

// base names the commit from which the user's edits began.
func (r *repository) base() string { return "HEAD~" + strconv.Itoa(len(r.made)) }

func (r *repository) catFile(ctx context.Context, mode, input string) (string, error) {
	cmd := git.Command(ctx, r.Root, "cat-file", mode)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.Output()
	return redact.Text(strings.ReplaceAll(string(output), "\r\n", "\n")), err
}

// ownWork returns the user's changes to files that are not in the note, and that hold one of the habits.
func (r *repository) ownWork(ctx context.Context, note handiwork.Note, habits []habit) (changes []Change) {
	if r.CommonDir == "" {
		return nil
	}
	// Without these, only the agent's files speak against a rule.
	changed, _ := git.Output(ctx, r.Root, "diff-index", "--name-only", "-z", r.base(), "--")
	untracked, _ := git.Output(ctx, r.Root, "ls-files", "-z", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(string(changed)+string(untracked), "\x00") {
		l, _ := languageOf(name)
		if l == nil || len(changes) == handiwork.MaxFiles || slices.ContainsFunc(note.Files, func(f handiwork.File) bool { return f.Name == name }) {
			continue
		}
		if info, err := os.Stat(filepath.Join(r.Root, name)); err != nil || note.At.Sub(info.ModTime()) > timeStep {
			continue
		}
		file, ok := handiwork.Read(r.Root, name, note.At)
		if ok && slices.ContainsFunc(habits, func(h habit) bool { return strings.Contains(file.Text, strings.TrimSuffix(h.Pattern, "(")) }) {
			before, _ := git.Output(ctx, r.Root, "cat-file", "blob", r.base()+":"+name) // a new file had no text
			changes = append(changes, Change{Name: name, Before: redact.Text(string(before)), After: file.Text})
		}
	}
	return changes
}
