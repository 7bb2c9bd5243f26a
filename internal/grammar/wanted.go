package grammar

import (
	"strings"

	"worldmodel/internal/action"
	"worldmodel/internal/command"
)

// maxWanted is how many recommended uses of one program or function are kept.
const maxWanted = 32

// wanted is what a file recommends. No rule may stop it.
type wanted struct {
	commands map[string][]recommendation // by the key of each program that they run
	used     map[string]bool             // what it says to use
	calls    map[string][]token          // by their text up to the bracket
}

type recommendation struct {
	text    string
	words   []string // from the program on
	ordered bool     // the file says to run it, and does not merely list it
	from    *paragraph
}

func newWanted() wanted {
	return wanted{commands: map[string][]recommendation{}, calls: map[string][]token{}, used: map[string]bool{}}
}

func (w *wanted) add(t token, ordered bool, from *paragraph) {
	if stem, _, isCall := strings.Cut(t.text, "("); isCall && len(w.calls[stem+"("]) < maxWanted {
		w.calls[stem+"("] = append(w.calls[stem+"("], t)
	}
	words := strings.Fields(t.text)
	words = words[:min(len(words), maxWanted)]
	for i, word := range words {
		isLaunched := i > 0 && wordIs(words[i-1], launcher) || i > 1 && words[i-1][0] == '-' && wordIs(words[i-2], launcher)
		if key := command.Key(word); (i == 0 || isLaunched || words[i-1] == "&&") && len(w.commands[key]) < maxWanted {
			w.commands[key] = append(w.commands[key], recommendation{t.text, words[i:], ordered, from})
		}
	}
}

// running returns a recommended command that the pattern would stop, if there is one.
func (w *wanted) running(text string, b *ban) string {
	pattern, err := command.Parse(text)
	if err != nil || strings.Contains(text, "*") { // matching a * looks at the disk
		return ""
	}
	for _, r := range w.commands[pattern.Key()] {
		isElsewhere := len(b.paths)+len(b.except) > 0 && r.from != b.paragraph
		isOnlyListed := !r.ordered && r.text == text
		if !isElsewhere && !isOnlyListed && pattern.Matches(command.NewCall(action.Command{Args: r.words}, "")) {
			return r.text
		}
	}
	return ""
}
