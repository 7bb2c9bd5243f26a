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
	runners  []string                    // the programs, such as uv, in whose environment it says to run things
	calls    map[string][]token          // by their text up to the bracket
}

type recommendation struct {
	text    string
	words   []string // from the program on
	via     string   // the program that starts it, if any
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
	via, first := "", 0
	for i, word := range words {
		isLaunched := i > 0 && wordIs(words[i-1], launcher) || i > 1 && words[i-1][0] == '-' && wordIs(words[i-2], launcher)
		if i > 0 && words[i-1] == "&&" {
			via, first = "", i
		} else if isLaunched {
			via = words[first]
		}
		if key := command.Key(word); (i == first || isLaunched) && len(w.commands[key]) < maxWanted {
			w.commands[key] = append(w.commands[key], recommendation{t.text, words[i:], via, ordered, from})
		}
		if i > 0 && knownName(words[i-1]).keys["runner"] == word {
			w.runners = union(w.runners, words[i-1:i])
		}
	}
}

// running returns a recommended command that the pattern would stop however it is started, if there is one.
// Otherwise it returns the programs through which the file runs what the pattern names.
func (w *wanted) running(text string, b *ban) (used string, via []string) {
	pattern, err := command.Parse(text)
	if err != nil || strings.Contains(text, "*") { // matching a * looks at the disk
		return "", nil
	}
	for _, r := range w.commands[pattern.Key()] {
		isElsewhere := len(b.paths)+len(b.except) > 0 && r.from != b.paragraph
		isOnlyListed := !r.ordered && r.text == text && (!b.isSoft() || r.from == b.paragraph)
		switch {
		case isElsewhere || isOnlyListed || !pattern.Matches(command.NewCall(action.Command{Args: r.words}, "")):
		case r.via == "":
			return r.text, nil
		default:
			via = union(via, []string{r.via})
		}
	}
	return "", via
}
