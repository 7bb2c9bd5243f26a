package linters

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"

	"worldmodel/internal/codecheck"
	"worldmodel/internal/plural"
	"worldmodel/internal/redact"
	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

const (
	maxWorkers = 4
	maxInFile  = 50
	maxText    = 300
	maxCode    = 80
	advice     = "The project's linter says this of your change. Mend it, unless your next edits will."
)

// remark is a message with what tells it from others, wherever it stands.
type remark struct {
	message
	gist      string // its code, and its text without numbers, which count lines and lengths
	about     string // its line without white space
	isNewLine bool
}

// comparison is a change's remarks. Those that are on both sides are taken out of both.
type comparison struct {
	*change
	fresh, old []remark
	hasOld     bool
	inDoubt    bool // old is not all that there was
	err        error
}

// added returns what the linter says after the changes and did not say before them, and the first failure.
func added(ctx context.Context, l linter, changes []*change, isUrgent bool) (found []codecheck.Finding, err error) {
	all := make([]*comparison, len(changes))
	turns := make(chan struct{}, min(runtime.GOMAXPROCS(0), maxWorkers))
	var working sync.WaitGroup
	var broken sync.Map // by place, so that a bad config is not tried for every file
	for i, change := range changes {
		c := &comparison{change: change}
		if all[i] = c; c.after.run == nil {
			continue
		}
		turns <- struct{}{}
		working.Go(func() {
			defer func() { <-turns }()
			if err, ok := broken.Load(c.after.run.place); ok {
				c.err, _ = err.(error)
			} else if c.lint(ctx, l, isUrgent && len(changes) == 1); c.err != nil && !errors.Is(c.err, errUnfit) {
				broken.Store(c.after.run.place, c.err)
			}
		})
	}
	working.Wait()
	dropMoved(ctx, l, all)
	failed := 0
	for _, c := range all {
		if c.err != nil {
			err, failed = cmp.Or(err, c.err), failed+1
			continue
		}
		c.cancel(func(r remark) string { return r.gist }) // on a line that was changed
		found = append(found, c.findings(l)...)
	}
	if err != nil {
		err = fmt.Errorf("%w (%s not linted)", err, plural.Count(failed, "file"))
	}
	return found, err
}

// lint looks at the old text only if there is something to compare. While an agent waits, it starts on that at once,
// unless the linter takes all the processors anyway.
func (c *comparison) lint(ctx context.Context, l linter, isUrgent bool) {
	if isUrgent && l.module == "" && c.before.run != nil {
		var ahead sync.WaitGroup
		defer ahead.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		ahead.Go(func() { _, _ = c.before.run.result(ctx, l) }) // loadOld asks again
	}
	said, err := c.after.run.result(ctx, l)
	if c.fresh, c.err = remarks(said, c.after.document), err; len(c.fresh) == 0 {
		return
	}
	newLines := c.file.NewLines()
	for i := range c.fresh {
		_, c.fresh[i].isNewLine = slices.BinarySearch(newLines, c.fresh[i].line)
	}
	// Of equal remarks, those on old lines are the first to be matched.
	slices.SortStableFunc(c.fresh, func(a, b remark) int { return cmp.Compare(rank(a), rank(b)) })
	if c.err = c.loadOld(ctx, l); c.err == nil {
		c.cancel(exactly)
	}
}

func rank(r remark) int {
	if r.isNewLine {
		return 1
	}
	return 0
}

func exactly(r remark) string { return r.gist + "\n" + r.about }

func (c *comparison) loadOld(ctx context.Context, l linter) error {
	if c.hasOld || c.before.run == nil {
		return nil
	}
	said, err := c.before.run.result(ctx, l)
	c.old, c.hasOld, c.inDoubt = remarks(said, c.before.document), true, err != nil || said.isCut || c.isGuessed
	if errors.Is(err, errTooSlow) {
		return err
	}
	return nil
}

// cancel takes out each pair of a fresh and an old remark with the same key.
func (c *comparison) cancel(key func(remark) string) {
	unmatched, matched := map[string]int{}, map[string]int{}
	for _, r := range c.old {
		unmatched[key(r)]++
	}
	c.fresh = slices.DeleteFunc(c.fresh, func(r remark) bool {
		isOld := take(unmatched, key(r))
		if isOld {
			matched[key(r)]++
		}
		return isOld
	})
	c.old = slices.DeleteFunc(c.old, func(r remark) bool { return take(matched, key(r)) })
}

func take(counts map[string]int, key string) bool {
	counts[key]--
	return counts[key] >= 0
}

// dropMoved takes out the remarks that came with their lines from another file.
func dropMoved(ctx context.Context, l linter, all []*comparison) {
	if len(all) < 2 || !slices.ContainsFunc(all, func(c *comparison) bool { return len(c.fresh) > 0 }) {
		return
	}
	lostBy := map[string][]*comparison{}
	for _, c := range all {
		lines := strings.Split(c.before.text, "\n")
		for _, line := range c.file.LostLines() {
			if text := lineAt(lines, line); text != "" && c.before.run != nil {
				lostBy[text] = append(lostBy[text], c)
			}
		}
	}
	for _, c := range all {
		c.fresh = slices.DeleteFunc(c.fresh, func(r remark) bool {
			return r.isNewLine && slices.ContainsFunc(lostBy[r.about], func(origin *comparison) bool { return origin != c && origin.gaveUp(ctx, l, r) })
		})
	}
}

func (c *comparison) gaveUp(ctx context.Context, l linter, moved remark) bool {
	_ = c.loadOld(ctx, l) // a failure leaves doubt
	i := slices.IndexFunc(c.old, func(r remark) bool { return r.about == moved.about && r.gist == moved.gist })
	if i >= 0 {
		c.old = slices.Delete(c.old, i, i+1)
	}
	return i >= 0 || c.inDoubt
}

func (c *comparison) findings(l linter) (found []codecheck.Finding) {
	slices.SortStableFunc(c.fresh, func(a, b remark) int { return a.line - b.line })
	for _, r := range c.fresh {
		if len(found) == maxInFile || c.inDoubt && !r.isNewLine {
			continue
		}
		what := l.name + " reports " + plain(r.code, maxCode) + ": " + plain(r.text, maxText)
		found = append(found, codecheck.Finding{
			Violation: rules.Violation{Rule: l.rule(), Path: c.after.name, Line: r.line, Column: r.column, What: what},
			Key:       exactly(r), Advice: advice,
		})
	}
	return found
}

// plain makes a linter's words fit to show. They are redacted before they are cut, since half a secret is not known as one.
func plain(text string, limit int) string { return terminal.Flat(redact.Text(text), limit) }

func remarks(said outcome, in document) (found []remark) {
	lines := strings.Split(in.text, "\n")
	for _, m := range said.messages {
		if m.file == in.name {
			found = append(found, remark{message: m, gist: m.code + " " + withoutNumbers(m.text), about: lineAt(lines, m.line)})
		}
	}
	return found
}

func lineAt(lines []string, line int) string {
	if line < 1 || line > len(lines) {
		return ""
	}
	return strings.Join(strings.Fields(lines[line-1]), "")
}

// withoutNumbers keeps the digits that are part of a name.
func withoutNumbers(text string) string {
	inName := false
	return strings.Map(func(c rune) rune {
		if !unicode.IsDigit(c) {
			inName = unicode.IsLetter(c) || c == '_'
		} else if !inName {
			return -1
		}
		return c
	}, text)
}
