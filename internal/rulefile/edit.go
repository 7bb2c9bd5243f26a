package rulefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/rules"
	"worldmodel/internal/sysfile"
)

const newFileHeader = "# Rules that world-model holds a coding agent to. A change applies to the agent's next call.\n" +
	"# Edit them here, or see `world-model rule --help`.\n"

const (
	lockWait  = 30 * time.Second
	lockRetry = 10 * time.Millisecond
)

// ErrNoRule is why Remove fails for an id that the file does not have.
var ErrNoRule = errors.New("no rule has the id")

// Add appends a rule, and returns it as it will load. If the file has that very rule, nothing is added.
func (p Place) Add(r rules.Rule) (stored rules.Rule, added bool, err error) {
	if r, err = vetted(r); err != nil {
		return r, false, err
	}
	if err := p.makeFolder(); err != nil {
		return r, false, err
	}
	err = p.edit(func(text string, doc document) (string, []*entry, error) {
		owners := map[string]*entry{}
		for _, e := range doc.entries {
			if owners[e.rule.ID] = e; !e.unsure && (r.ID == "" || r.ID == e.rule.ID) && sameRule(r, e.rule) {
				stored = e.rule
				return text, doc.entries, nil
			}
		}
		if r.ID == "" {
			r.ID = deriveID(r, owners)
		}
		if owner := owners[r.ID]; owner != nil {
			return "", nil, fmt.Errorf("%s already has the id %s; choose another with --id, or remove that rule first", owner.rule.Source, quoted(r.ID))
		}
		if len(doc.entries) >= maxRules {
			return "", nil, fmt.Errorf("%s has %d rules, the most that a file holds; remove some first", p.shown, maxRules)
		}
		text, line := appended(text, r, doc)
		stored, added = r, true
		stored.Source = rules.Source{File: p.shown, Line: line}
		return text, append(doc.entries, &entry{rule: r}), nil
	})
	return stored, added, err
}

// vetted returns a rule as it would load, if it would load with no problem at all.
func vetted(r rules.Rule) (rules.Rule, error) {
	if strings.TrimSpace(r.Message) == "" {
		return r, errors.New("the rule has no message; say in a sentence what to do instead")
	}
	for name, values := range Keys(r) {
		if slices.ContainsFunc(values, func(text string) bool { return !utf8.ValidString(text) }) {
			return r, fmt.Errorf("%s is not UTF-8; check the encoding of your terminal", name)
		}
	}
	doc := parse(render(r, "rule", false), "")
	if len(doc.syntax) > 0 {
		return r, errors.New(doc.syntax[0].Text)
	}
	e := doc.entries[0]
	if len(e.faults) > 0 {
		return r, errors.New(e.faults[0].text)
	}
	if strings.TrimSpace(r.ID) == "" {
		e.rule.ID = ""
	}
	return e.rule, nil
}

// Remove takes out a rule, and returns it.
func (p Place) Remove(id string) (removed rules.Rule, err error) {
	missing := fmt.Errorf("%w %s in %s", ErrNoRule, quoted(id), p.shown)
	if _, err := os.Lstat(p.path); errors.Is(err, fs.ErrNotExist) {
		return removed, missing
	}
	err = p.edit(func(text string, doc document) (string, []*entry, error) {
		i := slices.IndexFunc(doc.entries, func(e *entry) bool { return e.rule.ID == id })
		if i < 0 {
			return "", nil, missing
		}
		removed = doc.entries[i].rule
		text = without(text, doc.entries[i].block)
		return text, slices.Delete(doc.entries, i, i+1), nil
	})
	return removed, err
}

// edit rewrites the file under a lock. The change returns the new text and the rules that it is meant to hold.
func (p Place) edit(change func(text string, doc document) (string, []*entry, error)) error {
	unlock, err := p.lock()
	if err != nil {
		return err
	}
	defer unlock()
	data, err := Read(p.path)
	if errors.Is(err, fs.ErrNotExist) {
		data = []byte(newFileHeader)
	} else if err != nil {
		return fmt.Errorf("%s: %w", p.shown, err)
	}
	text, enc := decode(data)
	doc := parse(text, p.shown)
	switch {
	case len(doc.syntax) > 0:
		return fmt.Errorf("%s does not parse, and was left alone\n%s", p.shown, InOrder(doc.syntax)[0])
	case !bytes.Equal(enc.encode(text), data):
		return fmt.Errorf("%s is damaged UTF-16, and was left alone; save it as UTF-8", p.shown)
	case len(doc.entries) == 0 && p.leavesProject():
		return fmt.Errorf("%s leads out of the project to a file without rules, which was left alone; delete the link", p.shown)
	}
	edited, want, err := change(text, doc)
	if err != nil || edited == text {
		return err
	}
	return p.write(enc.encode(edited), want)
}

func (p Place) write(data []byte, want []*entry) error {
	if len(data) > maxFileSize {
		return fmt.Errorf("%s would pass %d MiB; remove some rules first", p.shown, maxFileSize>>20)
	}
	doc := parseData(data, p.shown)
	if len(doc.syntax) > 0 || !slices.EqualFunc(doc.entries, want, func(a, b *entry) bool { return sameRule(a.rule, b.rule) }) {
		return fmt.Errorf("this edit would disturb the rest of %s, which was left alone; make it by hand", p.shown)
	}
	if info, err := os.Stat(p.path); err == nil && info.Mode().Perm()&0o222 == 0 {
		return fmt.Errorf("%s is read-only, and was left alone; make it writable", p.shown)
	}
	if err := atomicfile.Write(p.path, data, 0o644); err != nil {
		return p.unwritable(err)
	}
	p.lastGood.keep(data, doc)
	return nil
}

// sameRule compares what two rules say. An id that was derived can change when a neighbour goes.
func sameRule(a, b rules.Rule) bool {
	a.ID, a.Source, a.Enforce = b.ID, b.Source, a.Level()
	b.Enforce = b.Level()
	return reflect.DeepEqual(a, b)
}

func (p Place) makeFolder() error {
	if err := os.MkdirAll(filepath.Dir(p.path), 0o755); err != nil {
		return p.unwritable(err)
	}
	return nil
}

func (p Place) unwritable(err error) error {
	return fmt.Errorf("cannot write %s (%w); check that its folder is one that you can write to", p.shown, err)
}

// leavesProject reports whether a link, which a cloned repository can hold, would send a write elsewhere.
func (p Place) leavesProject() bool {
	if p.root == "" {
		return false
	}
	root, rootErr := filepath.EvalSymlinks(p.root)
	target, targetErr := atomicfile.Target(p.path)
	way, inside := sysfile.Below(root, target)
	return errors.Join(rootErr, targetErr) != nil || !inside || strings.HasPrefix(filepath.ToSlash(way), ".git/")
}

// lock locks the folder that holds the file. That leaves nothing in the work tree, and works where the store is
// read-only, as in a sandbox. Windows cannot lock a folder.
func (p Place) lock() (unlock func(), err error) {
	target, err := atomicfile.Target(p.path)
	if err != nil {
		return nil, p.unwritable(err)
	}
	// The separator makes opening fail, and not wait, if the folder is really a pipe.
	lock := flock.New(filepath.Dir(target)+string(filepath.Separator), flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" {
		lock = flock.New(filepath.Join(os.TempDir(), "world-model-rules.lock"))
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, lockRetry); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another process has been editing %s for %s; try again when it is done", p.shown, lockWait)
	} else if err != nil {
		return nil, p.unwritable(err)
	}
	return func() { _ = lock.Unlock() }, nil
}
