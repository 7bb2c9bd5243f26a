// Package redact removes secrets from text before it is stored. It scans in linear time, with no regular expression,
// and allocates nothing for text that holds no secret.
package redact

import "strings"

// Mark stands where a secret was.
const Mark = "[redacted]"

// span is the place of a secret in a text. The zero value is none.
type span struct{ start, end int }

func (s span) found() bool { return s.end > s.start }

// Text returns s with Mark in place of each secret. Redacting twice changes nothing more.
func Text(s string) string {
	// A scan passes over the words between a name and its value, and each mark brings distant words closer.
	const maxScans = 8
	for range maxScans {
		before := s
		if s = scan(s); s == before {
			break
		}
	}
	return s
}

func scan(s string) string {
	var out strings.Builder
	copied := 0
	for at := 0; at < len(s); {
		if strings.HasPrefix(s[at:], Mark) {
			at += len(Mark)
			continue
		}
		end := skip(s, at, isNameByte)
		secret := secretAt(s, at, end)
		if !secret.found() {
			at = max(end, at+1)
			continue
		}
		out.WriteString(s[copied:secret.start])
		out.WriteString(Mark)
		copied, at = secret.end, secret.end
	}
	if copied == 0 {
		return s
	}
	return out.String() + s[copied:]
}

// Field is Text for a value whose name may be all that marks it as a secret.
func Field(name, value string) string {
	const probe = `="`
	if named := name + probe + value + `"`; strings.HasSuffix(Text(named), probe+Mark+`"`) {
		return Mark
	}
	return Text(value)
}

// secretAt returns the secret that the word s[start:end] is or announces. An empty word stands for a sign.
func secretAt(s string, start, end int) span {
	if start == end {
		if strings.HasPrefix(s[start:], "://") {
			return inURL(s, start+len("://"))
		}
		if s[start] == ':' {
			return inDSN(s, start)
		}
		return span{}
	}
	if secret := privateKey(s, start, end); secret.found() {
		return secret
	}
	if secret := token(s, start, end); secret.found() {
		return secret
	}
	if secret := inCommand(s, start, end); secret.found() {
		return secret
	}
	return announced(s, start, end)
}

// skip returns the first place from at whose byte is not in the class.
func skip(s string, at int, class func(byte) bool) int {
	for at < len(s) && class(s[at]) {
		at++
	}
	return at
}

func has(s string, class func(byte) bool) bool {
	for i := range len(s) {
		if class(s[i]) {
			return true
		}
	}
	return false
}

func only(s string, class func(byte) bool) bool { return skip(s, 0, class) == len(s) }

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isUpper(c byte) bool    { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool    { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool   { return isUpper(c) || isLower(c) }
func isAlnum(c byte) bool    { return isLetter(c) || isDigit(c) }
func isNameByte(c byte) bool { return isAlnum(c) || c == '_' || c == '-' }
func isBlank(c byte) bool    { return c == ' ' || c == '\t' }
func isQuote(c byte) bool    { return c == '"' || c == '\'' || c == '`' }
func isBase64(c byte) bool   { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

func isOneOf(s string, words ...string) bool {
	for _, word := range words {
		if len(word) == len(s) && strings.EqualFold(s, word) {
			return true
		}
	}
	return false
}
