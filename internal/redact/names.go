package redact

import "strings"

// announced returns the value after a name such as API_KEY, --token or "password".
func announced(s string, start, end int) span {
	name := s[start:end]
	switch {
	case hasSuffixFold(name, "authorization"), isOneOf(name, "bearer"):
		return credentials(s, name, end)
	case isOneOf(name, "cookie", "set-cookie"):
		return cookies(s, end)
	case isOneOf(name, "identified") && hasPrefixFold(s[end:], " by '"):
		return valueAt(s, end+len(" by "), password, false, false)
	case isOneOf(name, "pass") && name != "PASS" && afterSign(s, end) > end: // test runners print PASS
		return valueAt(s, skip(s, afterSign(s, end), isBlank), ambiguous, false, false)
	}
	if level := sensitivityOf(name, s[:start]); level != harmless {
		return assigned(s, start, end, level)
	}
	return span{}
}

// assigned returns the value that markup, code, a flag or a sentence gives the name s[start:end].
func assigned(s string, start, end int, level sensitivity) span {
	name := s[start:end]
	if strings.HasSuffix(s[:start], "<") && strings.HasPrefix(s[end:], ">") {
		return element(s, end+1, level)
	}
	at := skip(s, end, func(c byte) bool { return isQuote(c) || c == '\\' || c == ']' || c == '*' })
	sign := skip(s, at, isBlank)
	if next := afterSign(s, sign); next > sign {
		// Prose puts a space after its colon, and code puts spaces around its equals sign.
		exact := s[sign] == '=' && sign == at && skip(s, next, isBlank) == next
		value := skip(s, next, isBlank)
		return valueAt(s, value, level, exact, !only(name, isLetter) || only(name, isUpper) || level == password && fillsLine(s, start, value))
	}
	switch {
	case sign == at:
		return span{}
	case name[0] == '-', name == "PASSWORD" && strings.HasPrefix(s[sign:], "'"): // a flag, or SQL
		return valueAt(s, sign, level, false, false)
	}
	return stated(s, sign, level)
}

// fillsLine reports whether a name and a one-word value are all of their line, as in YAML.
func fillsLine(s string, name, value int) bool {
	before, end := strings.TrimRight(s[:name], " \t"), skip(s, value, isLetter)
	return (before == "" || before[len(before)-1] == '\n') && (end == len(s) || s[end] == '\n' || s[end] == '\r') &&
		end-value >= shortestWord && !describes(s[value:end])
}

// element returns the content of an XML element that begins at a place.
func element(s string, at int, level sensitivity) span {
	length := strings.Index(s[at:min(len(s), at+longestValue)], "</")
	if length < 0 || !only(s[at:at+length], isValueByte) {
		return span{}
	}
	return valueAt(s[:at+length], at, level, true, false)
}

// afterSign returns the place after the sign of an assignment, or at if there is none.
func afterSign(s string, at int) int {
	switch rest := s[at:]; {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"):
		return at
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"):
		return at + 2
	case strings.HasPrefix(rest, "="), strings.HasPrefix(rest, ":"):
		return at + 1
	}
	return at
}

// stated reads on from "the password" to the value in "... is X", "... for staging is X" or "... X".
func stated(s string, at int, level sensitivity) span {
	const reach = 6
	if secret := valueAt(s, at, level, false, false); secret.found() && isRandom(s[secret.start:secret.end]) {
		return secret
	}
	for i := range reach {
		end := skip(s, at, func(c byte) bool { return isNameByte(c) || c == '.' || c == '@' })
		word := s[at:end]
		next := skip(s, end, func(c byte) bool { return isBlank(c) || c == ':' })
		switch {
		case word == "" || next == end || strings.HasSuffix(word, "."):
			return span{}
		case isOneOf(word, "is", "was", "are") || i == 0 && isOneOf(word, "to"):
			if hasPrefixFold(s[next:], "now ") {
				next += len("now ")
			}
			return statedValue(s, next, level)
		case i == 0 && !isOneOf(word, "for", "of", "on", "in"):
			return span{}
		}
		at = next
	}
	return span{}
}

// credentials finds the value of an Authorization header, or of a bearer token.
func credentials(s, name string, end int) span {
	at := skip(s, end, func(c byte) bool { return isQuote(c) || isBlank(c) || c == ':' || c == '=' || c == '\\' })
	header := !isOneOf(name, "bearer") && strings.ContainsAny(s[end:at], ":=")
	if scheme := skip(s, at, isLetter); header && isOneOf(s[at:scheme], "bearer", "basic", "token", "bot", "apikey") {
		if next := skip(s, scheme, isBlank); next > scheme {
			return valueAt(s, next, ambiguous, false, true)
		}
	}
	if at == end {
		return span{}
	}
	return valueAt(s, at, ambiguous, false, false)
}

// cookies finds the value of a Cookie header, if any cookie in it looks generated.
func cookies(s string, end int) span {
	if !strings.HasPrefix(s[end:], ":") {
		return span{}
	}
	from := skip(s, end+1, isBlank)
	to := skip(s[:min(len(s), from+longestValue)], from, isValueByte)
	if !strings.Contains(s[from:to], "=") {
		return span{}
	}
	for to < from+longestValue && s[to-1] == ';' && strings.HasPrefix(s[to:], " ") {
		to = skip(s[:min(len(s), from+longestValue)], to+1, isValueByte)
	}
	if !isGenerated(s[from:to]) {
		return span{}
	}
	return span{from, skip(s, to, isValueByte)}
}
