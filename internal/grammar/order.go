package grammar

import (
	"slices"
	"strings"

	"worldmodel/internal/rules"
)

// readOrder reads "run X before committing" and "never commit without running X". It reports whether the sentence is one.
func (w *walk) readOrder(tokens []token) bool {
	steps, rest := cutSteps(tokens)
	if len(steps) > 0 {
		w.before = steps
	}
	if len(steps) == 0 && w.role == Heading && has(tokens, only|or|condition|permit) { // one of several ways
		w.before = nil
	}
	if len(w.before) == 0 || len(steps) == 0 && (!w.first || w.role == Heading) || has(rest, banWord) {
		return false
	}
	commands, doubt := w.commandsToRun(rest)
	switch {
	case doubt != "" || w.scope.doubt != "" || len(w.scope.paths)+len(w.scope.language) > 0:
		w.before = nil
		if len(steps) > 0 {
			w.Why = "it depends on more than the order of two commands"
		}
		return false
	case len(commands) == 0:
		return false
	}
	for _, text := range commands {
		if r := (rules.Rule{Before: w.before, RunFirst: []string{text}}); isValid(r) {
			w.Rules = append(w.Rules, r)
		}
		w.wanted.add(token{text: text}, true, w.paragraph)
	}
	w.instructs, w.before = true, nil
	return true
}

// cutSteps takes out the words that say what has to wait, and returns the commands that they stand for.
func cutSteps(tokens []token) (steps []string, rest []token) {
	at, direction := index(tokens, before), 1
	if cut := slices.IndexFunc(tokens, func(t token) bool { return strings.EqualFold(t.text, "without") }); cut > 0 && opening(tokens).is(never) {
		steps, _ = stepsFrom(tokens, cut, -1)
		if len(steps) > 0 && !has(tokens[:cut], ^(never|step|verb|imperative|noun|generic|message|filler|conjunction|subcommand)) {
			return steps, tokens[cut+1:]
		}
		return nil, tokens
	}
	if at < 0 {
		return nil, tokens
	}
	if tokens[at].is(follows) {
		direction = -1
	}
	steps, end := stepsFrom(tokens, at, direction)
	if len(steps) == 0 {
		return nil, tokens
	}
	return steps, slices.Concat(tokens[:min(at, end)], tokens[max(at, end)+1:])
}

// stepsFrom reads a list of steps on one side of an offset, and returns the offset of its far end.
func stepsFrom(tokens []token, at, direction int) (steps []string, end int) {
	end = at
	for i := at + direction; i >= 0 && i < len(tokens) && tokens[i].is(step|filler|generic|and|or); i += direction {
		if end = i; tokens[i].is(step) && (len(steps) == 0 || !tokens[i].is(generic)) {
			steps = union(steps, []string{tokens[i].keys["command"]})
		}
	}
	return steps, end
}

// commandsToRun returns the commands that a sentence says to run, or the word that makes that depend on something.
func (w *walk) commandsToRun(tokens []token) (commands []string, doubt string) {
	for _, t := range slices.Concat(tokens, asides(tokens)) {
		if t.is(condition|or|permit|except|only|language|example|contrast) && !t.ticked || t.is(name) && w.exists.isPath(item{name: t}, using) && !strings.HasPrefix(t.text, "./") {
			return nil, t.text
		}
	}
	for _, c := range splitClauses(tokens) {
		p := takeApart(c.tokens)
		if slices.ContainsFunc(p.phrases, func(ph phrase) bool { return ph.lead.is(in|from|purpose) && !allBlank(listItems(ph.tokens, false)) }) {
			return nil, "where"
		}
		isRun := slices.ContainsFunc(p.verbs, func(t token) bool { return t.deed() == running })
		if !isRun && !onlyNames(c.tokens) && !slices.ContainsFunc(c.tokens, func(t token) bool { return t.is(succeeds) }) {
			continue
		}
		for _, t := range p.head {
			if t.is(name) && (t.ticked || strings.Contains(t.text, " ")) && len(commands) < maxColumns {
				commands = append(commands, w.checksIn(t, isRun)...)
			}
		}
	}
	return commands, ""
}

// checksIn returns the commands of a line such as "make lint && make test".
func (w *walk) checksIn(t token, isRun bool) []string {
	var found []string
	for text := range strings.SplitSeq(t.text, " && ") {
		program, _, _ := strings.Cut(text, " ")
		isCommand := isRun || knownName(program).runs() || strings.HasPrefix(program, "./")
		if program == "cd" || program == "git" || program == "gh" || strings.ContainsAny(text, "<[{$") || !isCommand {
			return nil
		}
		found = append(found, text)
	}
	return found
}

func asides(tokens []token) []token {
	var all []token
	for _, t := range tokens {
		all = append(all, t.aside...)
	}
	return all
}
