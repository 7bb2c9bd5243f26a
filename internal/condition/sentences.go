package condition

import (
	"strings"
	"unicode"
)

// maxRead is how much of each end of a prompt is read. What lies between was pasted.
const maxRead = 8 << 10

// machineOpenings begin a prompt that a harness, or we, wrote.
const machineOpenings = "this session is being continued|stop hook feedback|request interrupted|caveat the messages|world-model|" +
	"base directory for this skill|another language model|the conversation history before|agents.md instructions|continue from where you left off"

// pastedThings are what a line that ends in a colon introduces, when the lines after it are not the user's.
const pastedThings = "log|logs|output|error|errors|trace|traceback|says|said|wrote|reads|prints|printed|message|comment|comments|email|" +
	"ticket|issue|readme|docs|summary|transcript|diff|got|get|shows|translate|summarize|summarise|proofread|text|snippet"

// ownSentences returns the statements that the user wrote: no question, quotation, code, log or tagged block.
func ownSentences(prompt string) (sentences []string) {
	if words := newClause(prompt[:min(len(prompt), 80)]).all; begins(words, machineOpenings) {
		return nil
	}
	var closing string // ends the block that is being skipped
	pasted, inPaste := false, false
	read := 0
	for line := range strings.Lines(prompt) {
		text := strings.TrimSpace(line)
		read += len(line)
		switch {
		case closing != "":
			if strings.Contains(text, closing) {
				closing = ""
			}
		case text == "":
			pasted, inPaste = pasted && !inPaste, false
		case closerOf(text) != "":
			if closing, pasted = closerOf(text), false; strings.Contains(text[3:], closing) {
				closing = ""
			}
		case pasted:
			inPaste = true
		case len(line) > maxRead || read > maxRead && read < len(prompt)-maxRead || isMachineLine(line):
		default:
			own := split(withoutBullet(text))
			if pasted = strings.HasSuffix(text, ":") && len(own) > 0 && holds(newClause(own[len(own)-1]).all, pastedThings); pasted {
				own = own[:len(own)-1]
			}
			sentences = append(sentences, own...)
		}
	}
	return sentences
}

// closerOf returns what ends the fence or the tagged block that a line opens, or "".
func closerOf(line string) string {
	switch {
	case strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"), strings.HasPrefix(line, `"""`):
		return line[:3]
	case strings.HasPrefix(line, "<!--"):
		return "-->"
	case len(line) > 2 && line[0] == '<' && unicode.IsLetter(rune(line[1])):
		if end := strings.IndexAny(line, "> "); end > 0 && strings.Contains(line, ">") && !strings.HasSuffix(line, "/>") {
			return "</" + line[1:end] + ">"
		}
	}
	return ""
}

func isMachineLine(line string) bool {
	text := strings.TrimSpace(line)
	if isIndented := strings.HasPrefix(line, "    ") || line[0] == '\t'; isIndented && withoutBullet(text) == text {
		return true
	}
	text = withoutBullet(text)
	first, _, _ := strings.Cut(text, " ")
	hasDigit := strings.ContainsAny(first, "0123456789")
	return text == "" || strings.IndexByte(">$#[{|+@/<", text[0]) >= 0 || hasDigit && strings.Count(first, ":")+strings.Count(first, "-") > 1 ||
		strings.Contains(first, ".") && strings.Contains(first, ":") ||
		holds(" "+strings.ToLower(strings.TrimSuffix(first, ":"))+" ", "error|warning|warn|info|debug|fatal|hint|npm|assistant") &&
			(strings.HasSuffix(first, ":") || first == strings.ToUpper(first) || first == "npm")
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
