package compare

import (
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/foresee"
	"worldmodel/internal/rules"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/terminal"
)

const maxQuoted = 60

// probe is a made-up call. It counts only if the old rule stops it, so one that misses its mark does no harm.
type probe struct {
	action.Action
	what string
}

// maker makes a probe at a path.
type maker func(path string) probe

// key is one way in which a rule can be broken.
type key struct {
	name      string
	of        func(*rules.Rule) *[]string
	probes    func(c *comparison, r rules.Rule, pattern string) []maker
	isGlobs   bool // its patterns make sense only together
	isCommand bool // its paths are the folders in which a command runs
	waits     bool // its paths are the files whose edits make a command wait
}

func keys() []key {
	return []key{
		{name: "forbid", of: func(r *rules.Rule) *[]string { return &r.Forbid }, probes: phraseProbes},
		{name: "forbid_regex", of: func(r *rules.Rule) *[]string { return &r.ForbidRegex }, probes: expressionProbes},
		{name: "forbid_import", of: func(r *rules.Rule) *[]string { return &r.ForbidImport }, probes: importProbes},
		{name: "require", of: func(r *rules.Rule) *[]string { return &r.Require }, probes: requireProbes},
		{name: "forbid_write", of: func(r *rules.Rule) *[]string { return &r.ForbidWrite }, probes: writeProbes, isGlobs: true},
		{name: "forbid_read", of: func(r *rules.Rule) *[]string { return &r.ForbidRead }, probes: readProbes, isGlobs: true},
		{name: "forbid_command", of: func(r *rules.Rule) *[]string { return &r.ForbidCommand }, probes: commandProbes, isCommand: true},
		{name: "before", of: func(r *rules.Rule) *[]string { return &r.Before }, probes: waitProbes, waits: true},
	}
}

// alone returns the rule with only one of its patterns. One for commands keeps its keys for files, which no command
// breaks, because they decide what its paths mean.
func (k key) alone(r rules.Rule, pattern string) rules.Rule {
	if k.waits {
		return asBanOnEdits(r)
	}
	patterns := []string{pattern}
	if k.isGlobs {
		patterns = *k.of(&r)
	}
	for _, other := range keys() {
		if other.isCommand || other.waits || !k.isCommand {
			*other.of(&r) = nil
		}
	}
	*k.of(&r), r.RunFirst = patterns, nil
	return r
}

func quoted(text string) string { return "`" + terminal.Flat(text, maxQuoted) + "`" }

func (c *comparison) shown(path string) string {
	for _, origin := range [][2]string{{c.scope.Root, "."}, {c.scope.Home, "~"}} {
		if way, inside := sysfile.Below(origin[0], path); inside {
			return filepath.ToSlash(filepath.Join(origin[1], way))
		}
	}
	return path
}

// adding edits a file that exists, so that no rule about new files stops it. With a syntax, the file's name does not matter.
func (c *comparison) adding(text, syntax, what string) maker {
	return func(path string) probe {
		change := action.Change{Path: path, Existed: true, Before: "\n", After: text, Syntax: syntax}
		return probe{action.Action{Changes: []action.Change{change}}, what + " in " + c.shown(path)}
	}
}

func (c *comparison) addingText(text string) []maker {
	what := "adding " + quoted(text)
	return []maker{
		c.adding(text, "", what),
		c.adding(text, "a.js", what),
		c.adding("a; "+text+" ;a\n", "a.js", what+" within a line"),
		c.adding("// "+text+"\n", "a.js", what+" to a comment"),
	}
}

func phraseProbes(c *comparison, _ rules.Rule, phrase string) []maker { return c.addingText(phrase) }

func expressionProbes(c *comparison, _ rules.Rule, expression string) (makers []maker) {
	for _, text := range textsMatching(expression) {
		makers = append(makers, c.addingText(text)...)
	}
	return makers
}

// importProbes takes the language from the way in which the module is spelt.
func importProbes(c *comparison, _ rules.Rule, module string) (makers []maker) {
	syntax, start, separator, end := "a.js", `import "`, "/", `"`
	switch {
	case strings.Contains(module, "::"):
		syntax, start, separator, end = "a.rs", "use ", "::", ";"
	case strings.Contains(module, ".") && !strings.ContainsAny(module, "/-@"):
		syntax, start, separator, end = "a.py", "import ", ".", ""
	}
	module = strings.TrimRight(module, "*/.:")
	for _, name := range []string{module, module + separator + filler} {
		makers = append(makers, c.adding(start+name+end+"\n", syntax, "importing "+quoted(name)))
	}
	return makers
}

// requireProbes makes a file that has all that the new rules require, unless that would give it the old text too.
func requireProbes(c *comparison, _ rules.Rule, required string) []maker {
	text := "a\n"
	creating := func(text, path string) action.Action {
		return action.Action{Changes: []action.Change{{Path: path, After: text}}}
	}
	wants := rules.NewSet([]rules.Rule{{Require: []string{required}}})
	for _, other := range c.after {
		for _, part := range other.Require {
			if c.probes--; len(wants.Check(creating(part, filepath.Join(c.scope.Root, "a.js")), c.scope)) > 0 {
				text += part + "\n"
			}
		}
	}
	return []maker{func(path string) probe {
		return probe{creating(text, path), "creating " + c.shown(path) + " without " + quoted(required)}
	}}
}

func writeProbes(c *comparison, _ rules.Rule, _ string) []maker {
	return []maker{c.writing("changing ", true), c.writing("creating ", false)}
}

func (c *comparison) writing(verb string, existed bool) maker {
	return func(path string) probe {
		return probe{action.Action{Changes: []action.Change{{Path: path, Existed: existed, Opaque: true}}}, verb + c.shown(path)}
	}
}

func readProbes(c *comparison, _ rules.Rule, _ string) []maker {
	return []maker{func(path string) probe {
		return probe{action.Action{Reads: []string{path}}, "reading " + c.shown(path)}
	}}
}

func commandProbes(c *comparison, r rules.Rule, pattern string) (makers []maker) {
	inputs := r.Containing
	if len(inputs) == 0 {
		inputs = []string{""}
	}
	for _, input := range inputs {
		makers = append(makers, c.running(pattern, input), c.running(pattern+" "+filler, input))
		for _, starter := range c.starters(pattern) {
			makers = append(makers, startedBy(starter, c.running(pattern, input)))
		}
	}
	return makers
}

// starters returns the commands through which the new rules let a pattern pass.
func (c *comparison) starters(pattern string) (all []string) {
	for _, r := range c.after {
		if len(r.UnlessVia) > 0 && c.isAmong(pattern, r.ForbidCommand) {
			all = append(all, r.UnlessVia...)
		}
	}
	return all
}

func startedBy(starter string, alone maker) maker {
	return func(dir string) probe {
		p := alone(dir)
		for i := range p.Commands {
			p.Commands[i].Via = [][]string{strings.Fields(starter)}
		}
		p.what += " via " + quoted(starter)
		return p
	}
}

func waitProbes(c *comparison, r rules.Rule, pattern string) []maker {
	return []maker{c.writing("running "+quoted(pattern)+" before "+quoted(strings.Join(r.RunFirst, " && "))+" after changing ", true)}
}

// running takes a maker's path for the folder in which the command runs.
func (c *comparison) running(pattern, input string) maker {
	line := strings.ReplaceAll(pattern, "*", filler)
	env := map[string]string{"HOME": c.scope.Home, "USERPROFILE": c.scope.Home}
	// Of a line that does not parse there are no commands, and so no probe that counts.
	foreseen, _ := foresee.Action(action.Call{Tool: action.Shell, Dir: c.scope.Root, Text: line}, func(name string) string { return env[name] })
	what := "running " + quoted(line)
	if input != "" && len(foreseen.Commands) > 0 {
		foreseen.Commands[0].Input, what = input, what+" with "+quoted(input)
	}
	return func(dir string) probe {
		p := probe{action.Action{Commands: slices.Clone(foreseen.Commands)}, what}
		for i := range p.Commands {
			p.Commands[i].Dir = dir
		}
		if dir != c.scope.Root {
			p.what += " in " + c.shown(dir)
		}
		return p
	}
}
