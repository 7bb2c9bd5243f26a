package why

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/changeset"
	"worldmodel/internal/foresee"
	"worldmodel/internal/redact"
	"worldmodel/internal/rules"
	"worldmodel/internal/ruleview"
	"worldmodel/internal/sysfile"
)

func (p Place) scope() rules.Scope {
	return rules.Scope{Root: cmp.Or(p.Project.Root, p.Dir), Home: p.Env.Home(), History: &rules.History{}}
}

// check tries some of the rules without the hook, for what the hook does not look at.
func (p Place) check(a action.Action, wanted func(rules.Rule) bool) []rules.Violation {
	chosen := slices.DeleteFunc(slices.Clone(p.Rules), func(r rules.Rule) bool { return !wanted(r) })
	set := rules.NewSet(chosen)
	return set.Check(a, p.scope())
}

func isMuted(r rules.Rule) bool { return r.Enforce == rules.Muted }

func (p Place) namesForbiddenCommand(text string) bool {
	foreseen, _ := foresee.Action(action.Call{Tool: action.Shell, Dir: p.Dir, Text: text}, p.Env)
	return len(p.check(action.Action{Commands: foreseen.Commands}, func(rules.Rule) bool { return true })) > 0
}

// judge adds the verdict that a call would get. It also names the muted rules that would have had a say.
func (p Place) judge(a *Answer, name string, call action.Call) {
	call.Dir = p.Dir
	found, notices := p.Preview(call)
	foreseen, err := foresee.Action(call, p.Env)
	if errors.Is(err, foresee.ErrSyntax) {
		a.note("Only a part of it could be judged: " + err.Error() + ".")
	}
	a.note(notices...)
	a.add(name, append(found, p.check(foreseen, isMuted)...))
}

func (a *Answer) add(call string, found []rules.Violation) {
	v := Verdict{Call: call, Findings: []Finding{}}
	for _, violation := range found {
		f := findingOf(violation.Rule)
		f.Path, f.Line, f.Found = violation.Path, violation.Line, redact.Text(violation.What)
		v.Findings = append(v.Findings, f)
	}
	v.Level = strongest(v.Findings)
	a.Verdicts = append(a.Verdicts, v)
}

func (p Place) explainCommand(a *Answer) {
	call := action.Call{Tool: action.Shell, Dir: p.Dir, Text: a.Subject}
	p.judge(a, a.Subject, call)
	foreseen, _ := foresee.Action(call, p.Env)
	for _, r := range p.Rules {
		// A rule without paths has had its say already. One with paths waits only after an edit.
		if len(r.Paths) > 0 && !isMuted(r) && r.Gates(foreseen, p.scope()) {
			a.note("After an edit in `" + strings.Join(r.Paths, "`, `") + "`, rule " + r.ID + " has it wait for `" + strings.Join(r.RunFirst, " && ") + "`.")
		}
	}
}

func (p Place) explainFile(a *Answer) {
	path := p.absolute(a.Subject)
	file := path
	if sysfile.IsDir(path) || strings.HasSuffix(a.Subject, "/") {
		file = filepath.Join(path, "a-new-file")
	}
	// Text that is added and unknown breaks no rule about content.
	write := action.Call{Tool: action.Write, Path: file, Text: changeset.TextOnDisk(file) + "\n" + action.Unknown}
	if sysfile.Exists(path) {
		p.judge(a, "writing", write)
		p.judge(a, "deleting", action.Call{Tool: action.Delete, Path: path})
		p.judge(a, "reading", action.Call{Tool: action.ReadFile, Path: path})
	} else {
		p.judge(a, "creating", write)
		a.add("reading", p.check(action.Action{Reads: []string{file}}, func(rules.Rule) bool { return true }))
		a.note("There is no such file yet.")
	}
	for _, parts := range ruleview.Whole(p.Rules) {
		if slices.ContainsFunc(parts, func(r rules.Rule) bool { return p.governs(r, file) }) {
			a.Rules = append(a.Rules, described(parts))
		}
	}
	if file != path {
		a.note("For a folder, writing means making a file in it. Rules for one kind of file show only when you name such a file.")
	}
}

// governs reports whether a rule is about the text of a file. Advice counts only if it is given for some files alone.
func (p Place) governs(r rules.Rule, file string) bool {
	isAboutText := len(r.Forbid)+len(r.ForbidRegex)+len(r.ForbidImport)+len(r.Require) > 0
	return (isAboutText || r.IsAdvice() && len(r.Paths) > 0) && r.Reaches(p.scope())(file)
}

func described(parts []rules.Rule) Finding {
	f := findingOf(parts[0])
	f.Matches = slices.DeleteFunc(ruleview.Matches(parts), func(line string) bool { return line == "" })
	return f
}
