package redact

import "strings"

// longestValue bounds the look at each candidate, which keeps the scan linear.
const longestValue = 512

// shortestWord is the least length at which a plain word may be taken for a password.
const shortestWord = 6

// valueAt returns the value at a place if it is a secret. It is exact after "name=", where even a plain word is meant
// as the value, and a setting after a name that prose would not use.
func valueAt(s string, at int, level sensitivity, exact, setting bool) span {
	place, quoted := readValue(s, at)
	value := s[place.start:place.end]
	if value == "" || isPlaceholder(value) {
		return span{}
	}
	var secret bool
	switch {
	case level == password && (exact || quoted):
		secret = quoted || !isCode(value) && !isOneOf(value, "0", "1")
	case isReference(value):
	case level == password:
		secret = !isWord(value) || setting && endsClause(s, place.end)
	default:
		secret = settlesDoubt(value, level, exact, setting)
	}
	if !secret {
		return span{}
	}
	if len(value) == longestValue {
		place.end = skip(s, place.end, isValueByte)
	}
	return place
}

// settlesDoubt reports whether a value looks enough like a secret to make up for a name that need not announce one.
func settlesDoubt(value string, level sensitivity, exact, setting bool) bool {
	switch {
	case level == faint: // in a sentence, hexadecimal digits are more often a hash
		return isGenerated(value) && (exact || setting || has(value, isUpper) && has(value, isLower))
	case exact || setting:
		return len(value) >= shortestWord && !only(value, isDigit) && (!isWord(value) || exact && setting) || isRandom(value)
	}
	return isRandom(value)
}

// statedValue also takes a plain word for a password if the sentence ends with it and it describes nothing.
func statedValue(s string, at int, level sensitivity) span {
	if secret := valueAt(s, at, level, false, false); secret.found() {
		if isMethod(s, secret) {
			return span{}
		}
		return secret
	}
	end := skip(s, at, isLetter)
	if word := s[at:end]; level == password && len(word) >= shortestWord && endsClause(s, end) && !describes(word) {
		return span{at, end}
	}
	return span{}
}

// isMethod reports whether a value tells how a secret is kept, as in "is base64-encoded" and "is SHA-256 hashed".
func isMethod(s string, value span) bool {
	next := skip(s, value.end, isBlank)
	return endsInOneOf(s[value.start:value.end], "-encoded", "-hashed", "-encrypted", "-signed", "-protected", "-based") ||
		isOneOf(s[next:skip(s, next, isLetter)], "encoded", "hashed", "encrypted", "signed", "characters", "chars", "bytes", "bits")
}

func readValue(s string, at int) (place span, quoted bool) {
	s = s[:min(len(s), at+longestValue)]
	if at+1 < len(s) && s[at] == '\\' && isQuote(s[at+1]) {
		at++
	}
	if at < len(s) && isQuote(s[at]) {
		if length := strings.IndexByte(s[at+1:], s[at]); length >= 0 {
			return span{at + 1, at + 1 + len(strings.TrimSuffix(s[at+1:at+1+length], `\`))}, true
		}
		at++
	}
	end := skip(s, at, isValueByte)
	// In a query or a connection string, the next "name=" begins another value.
	for i := at; i < end; i++ {
		if s[i] == '&' || s[i] == ';' || s[i] == ',' {
			if next := skip(s, i+1, isNameByte); next > i+1 && next < end && s[next] == '=' {
				end = i
			}
		}
	}
	return span{at, at + len(strings.TrimRight(s[at:end], `.,;:)}\`))}, false
}

func isValueByte(c byte) bool { return c > ' ' && !isQuote(c) }

func endsClause(s string, at int) bool {
	return at == len(s) || strings.IndexByte(".,;\r\n", s[at]) >= 0 && (at+1 == len(s) || s[at+1] <= ' ' || s[at] <= ' ')
}

// isPlaceholder reports whether a value only stands for a secret.
func isPlaceholder(value string) bool {
	if value == "" || strings.HasPrefix(value, Mark) || strings.Trim(value, "*x.X…") == "" {
		return true
	}
	if value[0] == '$' {
		name := strings.TrimLeft(value, "${(")
		return len(name) < len(value)-1 || only(name, isNameByte) && (!has(name, isDigit) || !has(name, isLower))
	}
	return strings.IndexByte("<{", value[0]) >= 0 || strings.HasPrefix(value, "--") ||
		isOneOf(value, "true", "false", "null", "none", "nil", "string", "str", "%s")
}

// isReference reports whether a value says where the secret is: a path, a URL, a variable or an expression.
func isReference(value string) bool {
	for _, prefix := range [...]string{"./", "../", "~/", ".env"} {
		if strings.HasPrefix(value, prefix) {
			return true
		}
	}
	if strings.Contains(value, "://") || strings.HasPrefix(value[1:], `:\`) || isCode(value) {
		return true
	}
	plain := only(value, func(c byte) bool { return isNameByte(c) || c == '/' || c == '.' })
	variable := strings.Contains(value, "_") && !has(value, isLower)
	path := value[0] == '/' || !has(value, isDigit) && strings.ContainsAny(value, "/._")
	return plain && (variable || path) && readsAsWords(value)
}

// isCode reports whether a value begins as a call, an index or a field does.
func isCode(value string) bool {
	end := skip(value, 0, func(c byte) bool { return isLetter(c) || c == '_' || c == '.' })
	if end == len(value) {
		return strings.Contains(value, ".") && (endsInOneOf(value, "password", "token", "secret", "key") || strings.Contains(value, "env."))
	}
	return end > 2 && (value[end] == '(' || value[end] == '[') && !has(value, isDigit)
}

// isWord reports whether a value could be a word of a sentence, in any alphabet, or a small number.
func isWord(value string) bool {
	if len(value) < 4 {
		return true
	}
	return !has(value[1:], isUpper) && only(value, func(c byte) bool { return isLetter(c) || c == '-' || c >= 0x80 })
}

// isRandom reports whether a value looks made by a machine or for a login, where its name leaves doubt.
func isRandom(value string) bool {
	if strings.Contains(value, " ") || !has(value, isLetter) {
		return false
	}
	return has(value, isDigit) && len(value) >= 8 && !readsAsWords(value) || len(value) >= 32 && !readsAsWords(value)
}

// isGenerated reports whether a value has a run of letters and digits too long for anyone to have made up.
func isGenerated(value string) bool {
	const shortest = 20
	for at := 0; at < len(value); at++ {
		end := skip(value, at, func(c byte) bool { return isAlnum(c) || c == '+' || c == '%' })
		if run := value[at:end]; len(run) >= shortest && has(run, isLetter) && digits(run) > 1 {
			return true
		}
		at = end
	}
	return false
}

func digits(s string) (n int) {
	for i := range len(s) {
		if isDigit(s[i]) {
			n++
		}
	}
	return n
}

// describes reports whether a word says something about a password, as "required" and "optional" do.
func describes(word string) bool {
	for _, ending := range [...]string{"ed", "ing", "al", "ble", "ive", "ory", "ary", "ent", "ous", "ly", "where", "less"} {
		if hasSuffixFold(word, ending) {
			return true
		}
	}
	return isOneOf(word, "secret", "secure", "insecure", "strong", "correct", "incorrect", "invalid", "unknown", "hidden",
		"random", "private", "public", "unique", "simple", "plaintext", "forgotten", "stolen", "change", "rotate", "login")
}
