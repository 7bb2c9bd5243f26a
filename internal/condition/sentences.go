package condition

import (
	"strings"

	"worldmodel/internal/correction/cue"
)

// maxRead bounds the user's own words in a prompt, in bytes. A longer one is a document.
const maxRead = 16 << 10

// pastedThings are what a line that ends in a colon introduces, when the lines after it are not the user's.
const pastedThings = "log|logs|output|error|errors|trace|traceback|says|said|wrote|reads|prints|printed|message|comment|comments|email|" +
	"ticket|issue|readme|docs|summary|transcript|diff|got|get|shows|translate|summarize|summarise|proofread|text|snippet"

// ownSentences returns the statements that the user wrote: no question, quotation, code, log or tagged block.
func ownSentences(prompt string) (sentences []string) {
	if len(prompt) > cue.MaxMessage {
		return nil
	}
	for line := range strings.Lines(cue.SpokenWithin(withoutHeadingsAndPastes(prompt), maxRead)) {
		sentences = append(sentences, split(withoutBullet(strings.TrimSpace(line)))...)
	}
	return sentences
}

// withoutHeadingsAndPastes keeps a task that is written in Markdown from being taken for output, and drops
// the paragraph after a line such as "the README says:".
func withoutHeadingsAndPastes(prompt string) string {
	var own strings.Builder
	introduced, inPaste := false, false
	for line := range strings.Lines(prompt) {
		text := strings.TrimSpace(line)
		switch {
		case text == "":
			introduced, inPaste = introduced && !inPaste, false
		case !inPaste && introduced && strings.IndexByte("`~<", text[0]) >= 0: // it has an end of its own
			introduced = false
		case introduced:
			inPaste = true
			continue
		case strings.HasPrefix(strings.TrimLeft(text, "#"), " ") && !strings.Contains(text, ".md instructions"):
			line = "\n"
		case strings.HasSuffix(text, ":"):
			introduced = holds(wordsOf(text[strings.LastIndex(text, ". ")+1:]), pastedThings)
		}
		own.WriteString(line)
	}
	return own.String()
}

func withoutBullet(line string) string {
	first, rest, _ := strings.Cut(line, " ")
	if mark := strings.TrimLeft(first, "0123456789"); first == "-" || first == "*" || first == "•" || mark != first && (mark == "." || mark == ")") {
		return strings.TrimSpace(rest)
	}
	return line
}

// split leaves out questions.
func split(line string) (sentences []string) {
	start := 0
	for at := range spaces(line) {
		before := line[start:at]
		end := strings.TrimRight(before, "*_)")
		if end == "" || strings.IndexByte(".!?;", end[len(end)-1]) < 0 || strings.HasSuffix(end, "e.g.") || strings.HasSuffix(end, "i.e.") {
			continue
		}
		if start = at; !strings.HasSuffix(end, "?") {
			sentences = append(sentences, strings.TrimSpace(before))
		}
	}
	if rest := strings.TrimSpace(line[start:]); rest != "" && !strings.HasSuffix(rest, "?") {
		sentences = append(sentences, rest)
	}
	return sentences
}

// spaces yields the offsets of the spaces outside quotation marks and backticks.
func spaces(text string) func(func(int) bool) {
	return func(yield func(int) bool) {
		var closer, last rune
		for at, c := range text {
			switch {
			case closer != 0:
				if c == closer {
					closer = 0
				}
			case c == '“':
				closer = '”'
			case c == '`', c == '"', c == '\'' && last == ' ':
				closer = c
			case c == ' ' && !yield(at):
				return
			}
			last = c
		}
	}
}
