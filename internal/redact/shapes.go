package redact

import "strings"

// shape is a kind of token that its issuer marks with a prefix.
type shape struct {
	prefix string
	rest   int  // the fewest bytes after the prefix
	dotted bool // its parts are joined by dots
}

var shapes = [...]shape{
	{"AKIA", 16, false}, {"ASIA", 16, false}, {"AIza", 30, false}, {"GOCSPX-", 20, false}, {"ya29.", 20, true},
	{"ghp_", 20, false}, {"gho_", 20, false}, {"ghu_", 20, false}, {"ghs_", 20, false}, {"ghr_", 20, false},
	{"github_pat_", 20, false}, {"glpat-", 16, true}, {"glrt-", 16, true}, {"gldt-", 16, false},
	{"sk-", 20, false}, {"gsk_", 30, false}, {"xai-", 30, false}, {"pplx-", 30, false}, {"hf_", 30, false}, {"r8_", 30, false},
	{"sk_live_", 10, false}, {"sk_test_", 10, false}, {"rk_live_", 10, false}, {"rk_test_", 10, false}, {"whsec_", 20, false},
	{"xoxb-", 10, false}, {"xoxp-", 10, false}, {"xoxa-", 10, false}, {"xoxr-", 10, false}, {"xoxs-", 10, false},
	{"xoxe-", 10, false}, {"xapp-", 20, false}, {"npm_", 30, false}, {"pypi-", 40, false}, {"rubygems_", 40, false},
	{"dckr_pat_", 20, false}, {"dop_v1_", 40, false}, {"shpat_", 30, false}, {"shpss_", 30, false}, {"sbp_", 30, false},
	{"lin_api_", 30, false}, {"ntn_", 30, false}, {"glsa_", 30, false}, {"sntrys_", 30, false}, {"ATATT", 40, false},
	{"SG.", 40, true}, {"hvs.", 24, true}, {"tskey-", 20, false}, {"AGE-SECRET-KEY-1", 40, false},
	{"sb_secret_", 20, false}, {"dapi", 32, false}, {"PMAK-", 40, false}, {"figd_", 30, false}, {"lsv2_", 30, false},
	{"eyJ", 27, true}, // a JSON Web Token
}

// shortestToken spares most words the search through shapes.
const shortestToken = 15

// token finds a known shape at the start of the word, or after a dash or an underscore in it.
func token(s string, start, end int) span {
	if end-start < shortestToken && (end == len(s) || s[end] != '.') {
		return span{}
	}
	for at := start; at < end; at = skip(s, at, isAlnum) + 1 {
		for i := range shapes {
			if kind := &shapes[i]; kind.prefix[0] == s[at] && strings.HasPrefix(s[at:], kind.prefix) {
				if secret := kind.measure(s, at); secret.found() {
					return secret
				}
			}
		}
	}
	return span{}
}

// sample is as much of a token as is looked at to tell it from words.
const sample = 128

func (kind *shape) measure(s string, start int) span {
	from, class := start+len(kind.prefix), isNameByte
	if kind.dotted {
		class = func(c byte) bool { return isNameByte(c) || c == '.' }
	}
	body := s[from:skip(s[:min(len(s), from+sample)], from, class)]
	if len(body) < kind.rest || readsAsWords(body) {
		return span{}
	}
	return span{start, start + len(strings.TrimRight(s[start:skip(s, from, class)], "."))}
}

// readsAsWords tells a name such as sk-learn-compatible-estimators from a token, which has a long unbroken part.
func readsAsWords(s string) bool {
	for at := 0; at < len(s); at++ {
		end := skip(s, at, isAlnum)
		if part := s[at:end]; len(part) >= 16 || len(part) >= 8 && has(part, isDigit) {
			return false
		}
		at = end
	}
	return true
}

// privateKey finds a PEM or PGP block. One that was cut short ends with its encoded lines.
func privateKey(s string, start, end int) span {
	const begin, dashes, longestLabel = "-----BEGIN", "-----", 48
	if !strings.HasSuffix(s[start:end], begin) {
		return span{}
	}
	label, _, closed := strings.Cut(s[end:min(len(s), end+longestLabel)], dashes)
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return span{}
	}
	body := end + len(label) + len(dashes)
	if next := strings.Index(s[body:], dashes); next >= 0 {
		if footer := "-----END" + label + dashes; strings.HasPrefix(s[body+next:], footer) {
			return span{end - len(begin), body + next + len(footer)}
		}
	}
	if last := encodedLines(s, body); last > body {
		return span{end - len(begin), last}
	}
	return span{}
}

func encodedLines(s string, at int) int {
	for {
		line := skip(s, at, func(c byte) bool { return c <= ' ' || c == '\\' })
		end := skip(s, line, isBase64)
		if end == line || end-line < 16 && (end < len(s) || s[at] == ' ') {
			return at
		}
		at = end
	}
}
