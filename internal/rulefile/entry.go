package rulefile

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

// entry is one rule as it is written, and what is wrong with it.
type entry struct {
	block  *block
	rule   rules.Rule
	lines  map[string]int // of each key, by the name that was written and by the one that it stands for
	faults []fault
	// unsure is set by a fault that leaves in doubt what the rule should stop. Enforcing a guess could block sound
	// work, so such a rule is only advice.
	unsure bool
	// wordless is set when the message only repeats a pattern, which is no advice.
	wordless bool
}

// maxFaults bounds the unknown keys that are named for one rule.
const maxFaults = 10

type fault struct{ key, text string }

// remarks are keys that people expect to have. None of them could narrow a rule, now or in a later release.
var remarks = []string{"description", "comment", "note", "notes", "reason", "why", "title", "name"}

// otherNames maps the words of similar tools to our keys, for suggestions.
var otherNames = map[string]string{
	"exclude": "except", "excludes": "except", "ignore": "except", "include": "paths", "files": "paths", "glob": "paths",
	"globs": "paths", "level": "enforce", "severity": "enforce", "action": "enforce", "pattern": "forbid",
	"regex": "forbid_regex", "command": "forbid_command", "import": "forbid_import", "contains": "containing",
}

func newEntry(b *block, text string, values map[string]any, shown string) *entry {
	e := &entry{block: b, lines: map[string]int{}}
	e.rule.Source = rules.Source{File: shown, Line: b.line}
	for _, t := range b.keys {
		name := keyName(text, t)
		e.lines[name], e.lines[knownAs(name, keyNames)] = t.line, t.line
	}
	e.read(values)
	return e
}

func (e *entry) read(values map[string]any) {
	keys, seen := keysOf(&e.rule), map[string]bool{}
	remark := ""
	for _, written := range slices.Sorted(maps.Keys(values)) {
		name := knownAs(written, keyNames)
		if name == "" && len(e.faults) >= maxFaults {
			e.unsure = true
			continue
		}
		if name == "" {
			if e.unknownKey(written) && remark == "" {
				remark, _ = values[written].(string)
			}
			continue
		}
		k := keys[slices.Index(keyNames, name)]
		if seen[name] {
			e.reject(k, "is set twice, in two spellings; keep one")
		} else if problem := k.set(values[written]); problem != "" {
			e.reject(k, problem)
		}
		seen[name] = true
	}
	e.settleMessage(remark)
	e.validate()
}

func (e *entry) reject(k key, problem string) {
	e.faults = append(e.faults, fault{k.name, k.name + " " + problem})
	e.unsure = e.unsure || !k.inert
}

// unknownKey reports whether the key is only a remark, which can stand in for a missing message.
func (e *entry) unknownKey(written string) bool {
	lower := strings.ToLower(written)
	isRemark := slices.Contains(remarks, lower)
	meant := cmp.Or(otherNames[lower], nearest(lower, keyNames))
	fix := "remove it, or upgrade world-model if a later release has it"
	if isRemark {
		fix = "put it in message, or in a # comment"
	} else if meant != "" {
		fix = "did you mean " + meant + "?"
	}
	e.faults = append(e.faults, fault{written, "unknown key " + quoted(written) + "; " + fix})
	isRemark = isRemark || meant == "message"
	e.unsure = e.unsure || !isRemark
	return isRemark
}

// set stores a value, or says what is wrong with it.
func (k key) set(value any) (problem string) {
	if number, ok := value.(int64); ok && k.name == "id" {
		value = strconv.FormatInt(number, 10)
	}
	list, ok := stringsOf(value)
	switch {
	case k.list != nil && !ok:
		return `is not text; write a string or a list of strings, such as ["a", "b"]`
	case k.list != nil && len(list) == 0 && (k.name == "paths" || k.name == "containing"):
		return "is an empty list, which nothing matches; fill it, or remove the key"
	case k.list != nil:
		*k.list = list
		return ""
	case !ok || len(list) != 1:
		return "is not one string; write it in quotes"
	}
	text := strings.TrimSpace(list[0])
	if k.choices == nil || text == "" {
		*k.text = terminal.Escape(text)
		return ""
	}
	if *k.text = knownAs(text, k.choices); *k.text == "" {
		return "cannot be " + quoted(text) + "; use " + oneOf(k.choices)
	}
	return ""
}

func stringsOf(value any) (list []string, ok bool) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		text, ok := item.(string)
		if !ok {
			return nil, false
		}
		list = append(list, text)
	}
	return list, true
}

func oneOf(choices []string) string {
	last := len(choices) - 1
	return `"` + strings.Join(choices[:last], `", "`) + `" or "` + choices[last] + `"`
}

// settleMessage finds words for a rule that has none, since what it stops is still clear.
func (e *entry) settleMessage(remark string) {
	if e.rule.Message != "" {
		return
	}
	if !slices.ContainsFunc(e.faults, func(f fault) bool { return f.key == "message" }) {
		e.faults = append(e.faults, fault{"message", `message is missing; add message = "..." to say what to do instead`})
	}
	e.rule.Message = terminal.Escape(strings.TrimSpace(remark))
	for _, k := range keysOf(&e.rule) {
		if e.rule.Message == "" && k.matches && len(k.values()) > 0 {
			e.rule.Message = k.name + ": " + terminal.Clip(strings.Join(k.values(), ", "), maxCause)
			e.wordless = true
		}
	}
}

func (e *entry) validate() {
	if slices.ContainsFunc(e.rule.ForbidRegex, func(text string) bool { return strings.Contains(text, "\b") }) {
		e.faults = append(e.faults, fault{"forbid_regex", `forbid_regex has \b in double quotes, where it is a backspace; use single quotes`})
	}
	if e.unsure { // a key that was left out would make others look wrong
		return
	}
	probe := e.rule
	probe.ID, probe.Message = "unnamed", cmp.Or(probe.Message, "none") // both are settled apart
	if err := probe.Validate(); err != nil {
		found := fault{text: terminal.Clip(err.Error(), maxCause)}
		if keyErr, ok := errors.AsType[*rules.KeyError](err); ok {
			found.key = keyErr.Key
		}
		e.faults, e.unsure = append(e.faults, found), true
	}
}

// inForce returns as much of the rule as is safe to apply.
func (e *entry) inForce() (rules.Rule, bool) {
	if !e.unsure {
		return e.rule, e.rule.Message != ""
	}
	advice := rules.Rule{ID: e.rule.ID, Message: e.rule.Message, Paths: e.rule.Paths, Except: e.rule.Except, Source: e.rule.Source}
	if advice.Validate() != nil {
		advice.Paths, advice.Except = nil, nil
	}
	return advice, advice.Message != "" && !e.wordless
}

func (e *entry) problems() []Problem {
	var all []Problem
	for _, f := range e.faults {
		subject := "rule " + quoted(e.rule.ID)
		if e.unsure {
			subject += " is not enforced"
		}
		line := e.block.line
		if f.key != "" {
			line = cmp.Or(e.lines[f.key], line)
		}
		all = append(all, Problem{File: e.rule.Source.File, Line: line, Rule: e.rule.ID, Text: subject + ": " + f.text})
	}
	return all
}
