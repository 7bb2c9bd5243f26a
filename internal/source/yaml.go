package source

import "strings"

// commandKeys are the keys whose values are commands, however many words they have.
const commandKeys = "run script scripts before_script after_script command commands cmd cmds entrypoint entry shell args if"

// yaml lexes line by line. Keys, single words and commands are code; a plain value of several words is Prose.
func (l *lexer) yaml(at int) {
	key := ""
	for at < len(l.text) {
		line, end := at, find(l.text, at, "\n")
		at = SkipSpace(l.text[:end], at)
		for l.starts(at, "- ") {
			at = SkipSpace(l.text[:end], at+1)
		}
		indent := at - line
		if colon := l.yamlColon(at, end); colon >= 0 {
			key, at = l.text[at:colon], SkipSpace(l.text[:end], colon+1)
		} else {
			indent = SkipSpace(l.text[:end], line) - line
		}
		if oneOf(l.peek(at), "|>") {
			at = l.yamlBlock(end, indent, Listed(commandKeys, key)) + 1
		} else {
			at = l.yamlValue(at, end, Listed(commandKeys, key)) + 1
		}
	}
}

// yamlColon returns the offset of the colon after a plain key, or -1.
func (l *lexer) yamlColon(at, end int) int {
	if oneOf(l.peek(at), `#"'[{`) {
		return -1
	}
	for ; at < end && !l.starts(at, " #"); at++ {
		if l.text[at] == ':' && (at+1 == end || IsSpace(l.text[at+1])) {
			return at
		}
	}
	return -1
}

// yamlValue returns the end of the line on which the value ends.
func (l *lexer) yamlValue(at, end int, isCommand bool) int {
	if !isCommand && !oneOf(l.peek(at), `#"'[{$&*!`) {
		stop := find(l.text[:end], at, " #")
		if strings.Contains(strings.TrimSpace(l.text[at:stop]), " ") {
			l.mark(at, stop, Prose)
		}
		at = stop
	}
	for first := at; at < end; {
		switch c := l.text[at]; {
		case c == '#' && (at == first || IsSpace(l.text[at-1])):
			at = l.comment(at, span{open: "#"})
		case (c == '"' || c == '\'') && !AfterWord(l.text, at):
			at = l.span(at, yamlString(c, at == first))
			if at > end {
				end = find(l.text, at, "\n")
			}
		default:
			at++
		}
	}
	return end
}

func yamlString(quote byte, isWholeValue bool) span {
	s := span{open: `"`, close: `"`}
	if quote == '\'' {
		s = span{open: "'", close: "'", form: raw | doubled}
	}
	if isWholeValue {
		s.form |= multiline
	}
	return s
}

// yamlBlock lexes the lines after an offset that are indented further than their key.
func (l *lexer) yamlBlock(start, indent int, isCommand bool) int {
	end := start
	for end < len(l.text) {
		next := find(l.text, end+1, "\n")
		if first := SkipSpace(l.text[:next], end+1); first < next && first-end-1 <= indent {
			break
		}
		end = next
	}
	if isCommand {
		return l.embed(".sh", start, end)
	}
	return l.mark(start, end, Prose)
}
