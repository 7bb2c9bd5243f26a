package redact

import "strings"

// sensitivity is how surely a name stands before a secret.
type sensitivity uint8

const (
	harmless  sensitivity = iota
	ambiguous             // "token" also counts words, and "secret" also names a resource
	password
)

// announced returns the value after a name such as API_KEY, --token or "password".
func announced(s string, start, end int) span {
	name := s[start:end]
	switch {
	case hasSuffixFold(name, "authorization"), isOneOf(name, "bearer"):
		return credentials(s, name, end)
	case name == "-u", name == "--user":
		return userAndPassword(s, end)
	}
	level := sensitivityOf(name, s[:start])
	if level == harmless {
		return span{}
	}
	at := skip(s, end, func(c byte) bool { return isQuote(c) || c == '\\' || c == ']' || c == '*' })
	sign := skip(s, at, isBlank)
	if next := afterSign(s, sign); next > sign {
		// Prose puts a space after its colon, and code puts spaces around its equals sign.
		exact := s[sign] == '=' && sign == at && skip(s, next, isBlank) == next
		return valueAt(s, skip(s, next, isBlank), level, exact, !only(name, isLetter) || only(name, isUpper))
	}
	switch {
	case sign == at:
		return span{}
	case name[0] == '-':
		return valueAt(s, sign, level, false, false)
	}
	return stated(s, sign, level)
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

func sensitivityOf(name, before string) sensitivity {
	ends := func(suffixes ...string) bool {
		for _, suffix := range suffixes {
			if hasSuffixFold(name, suffix) {
				return true
			}
		}
		return false
	}
	switch {
	case len(name) < len("key"):
		return harmless
	case ends("password", "passphrase", "_pwd", "_pass", "-passwd", "_passwd"):
		return password
	case ends("passwd"):
		if strings.HasSuffix(before, "/") {
			return harmless
		}
		return password
	case ends("token", "secret", "secret_key_base", "credential", "credentials", "_auth"):
		return ambiguous
	case ends("key"):
		kind := strings.TrimRight(name[:len(name)-len("key")], "_-")
		if kind == "" {
			kind = strings.TrimSuffix(before, " ")
		}
		for _, secret := range [...]string{"api", "secret", "access", "private", "account", "signing", "encryption", "master", "license", "auth"} {
			if hasSuffixFold(kind, secret) {
				return ambiguous
			}
		}
	}
	return harmless
}

// stated reads on from "the password" to the value in "... is X", "... for staging is X" or "... X".
func stated(s string, at int, level sensitivity) span {
	const reach = 6
	if secret := valueAt(s, at, level, false, false); secret.found() && isRandom(s[secret.start:secret.end]) {
		return secret
	}
	for i := range reach {
		end := skip(s, at, isNameByte)
		word := s[at:end]
		next := skip(s, end, func(c byte) bool { return isBlank(c) || c == ':' })
		switch {
		case word == "" || next == end:
			return span{}
		case isOneOf(word, "is", "was") || i == 0 && isOneOf(word, "to"):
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

// userAndPassword finds the password in curl's "-u name:password". Docker's "-u 1000:1000" has none.
func userAndPassword(s string, end int) span {
	user := skip(s, end, func(c byte) bool { return isBlank(c) || isQuote(c) || c == '=' })
	colon := skip(s, user, func(c byte) bool { return isNameByte(c) || c == '.' || c == '@' })
	if user == end || colon == len(s) || s[colon] != ':' {
		return span{}
	}
	if secret := valueAt(s, colon+1, password, false, false); !only(s[secret.start:secret.end], isDigit) {
		return secret
	}
	return span{}
}
