package sed

import (
	"strings"
)

type substitution struct {
	expression  *Expression
	replacement []replacementPart
	occurrence  int // the first match that is replaced, from 1
	global      bool
	prints      bool
}

// replacementPart is plain text, and then a group unless that is negative.
type replacementPart struct {
	text  string
	group int
}

func (p *parser) substitution() substitution {
	delimiter := p.next()
	pattern := p.delimited(delimiter, true)
	s := substitution{occurrence: 1, replacement: p.replacement(p.delimited(delimiter, false))}
	foldCase := false
	for p.rest != "" && !p.failed {
		switch {
		case p.take("g"):
			s.global = true
		case p.take("p"):
			s.prints = true
		case p.take("i") || p.take("I"):
			foldCase = true
		case isDigit(p.rest[0]):
			s.occurrence = p.number()
		default:
			s.expression = p.compile(pattern, foldCase)
			return p.checked(s)
		}
	}
	s.expression = p.compile(pattern, foldCase)
	return p.checked(s)
}

func (p *parser) checked(s substitution) substitution {
	for _, part := range s.replacement {
		p.failed = p.failed || s.occurrence == 0 || part.group > s.expression.re.NumSubexp()
	}
	return s
}

func (p *parser) perlSubstitution() substitution {
	delimiter := p.next()
	var pattern, replacement string
	if delimiter == '{' {
		pattern = p.delimited('}', true)
		p.failed = p.failed || !p.take("{") || strings.Contains(strings.ReplaceAll(pattern, `\{`, ""), "{")
		replacement = p.delimited('}', false)
	} else {
		pattern, replacement = p.delimited(delimiter, true), p.delimited(delimiter, false)
	}
	flags := strings.TrimSpace(p.until(";\n"))
	s := substitution{occurrence: 1, global: strings.Contains(flags, "g"), replacement: p.replacement(replacement)}
	flags = strings.ReplaceAll(flags, "g", "")
	anchored, interpolates := perlDollars(pattern)
	// Perl's $ matches before a last line break, which Go's does only among lines.
	if anchored && !p.Whole {
		flags += "m"
	}
	var ok bool
	s.expression, ok = compileGo("(?"+flags+":"+pattern+")", p.spend)
	p.failed = p.failed || !ok || pattern == "" || interpolates || strings.Trim(flags, "ims") != "" ||
		anchored && !strings.Contains(flags, "m") || isAlphanumeric(delimiter)
	return p.checked(s)
}

func perlDollars(pattern string) (anchored, interpolates bool) {
	for i := 0; i < len(pattern); i++ {
		named := i+1 < len(pattern) && (isWordByte(pattern[i+1]) || pattern[i+1] == '{')
		switch pattern[i] {
		case '\\':
			i++
		case '$', '@':
			anchored, interpolates = anchored || pattern[i] == '$', interpolates || named
		}
	}
	return anchored, interpolates
}

func (p *parser) replacement(text string) []replacementPart {
	var parts []replacementPart
	var plain []byte
	for text != "" {
		if group, length := p.reference(text); length > 0 {
			parts, plain, text = append(parts, replacementPart{string(plain), group}), nil, text[length:]
			continue
		}
		c := text[0]
		if text = text[1:]; c == '\\' && text != "" {
			p.failed = p.failed || strings.IndexByte("ULulEQxocdafve", text[0]) >= 0
			c, text = controlCharacter(text[0]), text[1:]
		} else if p.perl && (c == '$' || c == '@' && text != "" && isAlphanumeric(text[0])) {
			p.failed = true // a variable
		}
		plain = append(plain, c)
	}
	return append(parts, replacementPart{string(plain), -1})
}

// reference reads the &, \1, $1 or ${1} that text starts with, if any.
func (p *parser) reference(text string) (group, length int) {
	switch {
	case !p.perl && text[0] == '&':
		return 0, 1
	case p.perl && strings.HasPrefix(text, "$&"):
		return 0, 2
	case len(text) > 1 && isDigit(text[1]) && (text[0] == '\\' || p.perl && text[0] == '$'):
		return int(text[1] - '0'), 2
	case p.perl && len(text) > 3 && text[:2] == "${" && isDigit(text[2]) && text[3] == '}':
		return int(text[2] - '0'), 4
	}
	return 0, 0
}

// substitute reports whether it replaced anything.
func (m *machine) substitute(s *substitution) bool {
	limit := s.occurrence
	if s.global {
		limit = -1
	}
	text := m.pattern
	matches, ok := s.expression.find(text, limit, m.spend)
	if last := len(matches) - 1; m.perl && last > 0 && matches[last][0] == len(text) && strings.HasSuffix(text, "\n") &&
		strings.Contains(s.expression.re.String(), "^") {
		matches = matches[:last] // to Perl, no line starts at the very end
	}
	if m.failed = m.failed || !ok; m.failed || len(matches) < s.occurrence {
		return false
	}
	var out strings.Builder
	next := 0
	for _, match := range matches[s.occurrence-1:] {
		out.WriteString(text[next:match[0]])
		for _, part := range s.replacement {
			piece := part.text
			if part.group >= 0 && match[2*part.group] >= 0 {
				piece += text[match[2*part.group]:match[2*part.group+1]]
			}
			if !m.pay(1 + len(piece)) {
				return false
			}
			out.WriteString(piece)
		}
		next = match[1]
	}
	m.pattern = out.String() + text[next:]
	return true
}
