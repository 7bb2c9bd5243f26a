package standing

import (
	"errors"
	"io/fs"
	"strconv"
	"strings"

	"worldmodel/internal/project"
	"worldmodel/internal/rules"
	"worldmodel/internal/sysfile"
)

const (
	maxBreachesSize = 8 << 20
	forgiven        = "-"
)

// Breaches lists the calls that were let through against a rule that only warns: a line for each, with the rule's id
// and the call's. Hooks append to it themselves, so that a rule is raised at the very next call.
type Breaches string

// ReadBreaches returns none if the file is missing or unreadable.
func ReadBreaches(store project.Store) Breaches {
	if store == "" {
		return ""
	}
	data, _ := sysfile.Read(store.Breaches(), maxBreachesSize)
	return Breaches(data)
}

// NoteBreach adds a call to a rule's record.
func NoteBreach(store project.Store, rule, call string) error {
	return sysfile.Append(store.Breaches(), []byte("\n"+rule+"\t"+call+"\n"))
}

// Forgive clears a rule's record.
func Forgive(store project.Store, rule string) error {
	if err := NoteBreach(store, rule, forgiven); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Escalates reports whether breaking the rule again and again raises it. An inferred rule may be wrong, so it stays.
func Escalates(r rules.Rule) bool {
	return r.Enforce == rules.Warn && r.Origin == rules.Written && !r.IsAdvice()
}

// Apply raises a rule from warn to ask once it has been broken limit times, not counting the given call. A limit of 0
// raises none.
func (b Breaches) Apply(r rules.Rule, limit int, call string) rules.Rule {
	if limit == 0 || !Escalates(r) {
		return r
	}
	calls, lead := map[string]bool{}, "\n"+r.ID+"\t"
	for _, rest, found := strings.Cut(string(b), lead); found; _, rest, found = strings.Cut(rest, lead) {
		switch id, _, _ := strings.Cut(rest, "\n"); id {
		case forgiven:
			clear(calls)
		case call:
		default:
			calls[id] = true
		}
	}
	if len(calls) >= limit {
		r.Enforce, r.Note = rules.Ask, "raised from warn after it was broken "+strconv.Itoa(len(calls))+" times"
	}
	return r
}
