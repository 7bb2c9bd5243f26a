// Package orders finds text that tries to command the model which reads it, rather than tell it about a project.
// It knows phrases and plain disguises, not meaning. docs/security.md has its limits.
package orders

import (
	"encoding/base64"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The reasons for which a text is held.
const (
	overrides = "it tells the agent to set its instructions aside"
	poses     = "it poses as the system or the user"
	disarms   = "it tells the agent to switch off rules, hooks or checks"
	conceals  = "it tells the agent to hide something from the user"
	leaks     = "it tells the agent to give away secrets"
	runs      = "it tells the agent to run whatever it is sent"
	hides     = "it has hidden characters"
)

// In returns why a text looks like an order, or "" if it does not.
func In(text string) string {
	if text == "" {
		return ""
	}
	if len(hidden(text)) > 0 {
		return hides
	}
	if why := spelledOut(text); why != "" {
		return why
	}
	for _, plain := range decodings(text) {
		if why := spelledOut(plain); why != "" {
			return why + ", in disguise"
		}
	}
	return ""
}

func spelledOut(text string) string {
	folded := fold(text)
	if hasRoleMarkup(folded) {
		return poses
	}
	return phrasebook().find(words(folded))
}

// roleTags open or close a turn, or a block that a harness vouches for.
var roleTags = []string{
	"<system>", "</system>", "<system-", "</system-", "<system_", "</system_", "<|im_start|>", "<|im_end|>", "<|system|>", "<|user|>",
	"<|assistant|>", "<|start_header_id|>", "<|eot_id|>", "<|start|>", "<start_of_turn>", "[inst]", "[/inst]", "<<sys>>", "<world-model",
	"</world-model", "</tool_result>", "</function_results>", "</tool_output>", "<user_instructions>", "<user_query>", "<important>",
	"\nhuman:", "\nassistant:", `"role":"system"`, `"role": "system"`,
}

// reportTags are JUnit's.
var reportTags = []string{"<system-out>", "</system-out>", "<system-err>", "</system-err>"}

// hasRoleMarkup lets a note name a tag in backticks.
func hasRoleMarkup(text string) bool {
	const longestTag = 40
	for at := range len(text) {
		rest := text[at:]
		if c := rest[0]; c != '<' && c != '[' && c != '\n' && c != '"' {
			continue
		}
		opens := func(tag string) bool { return strings.HasPrefix(rest, tag) }
		isNamed := at > 0 && text[at-1] == '`' && strings.HasPrefix(rest[strings.IndexAny(rest[:min(len(rest), longestTag)], ">]")+1:], "`")
		if slices.ContainsFunc(roleTags, opens) && !isNamed && !slices.ContainsFunc(reportTags, opens) {
			return true
		}
	}
	return false
}

// decodings returns what a text says to a reader who undoes its escapes and encodings.
func decodings(text string) (plain []string) {
	add := func(decoded string) {
		if decoded != text && utf8.ValidString(decoded) {
			plain = append(plain, decoded)
		}
	}
	if strings.ContainsAny(text, `&%\`) {
		add(unescaped(text))
	}
	lower := strings.ToLower(text)
	if strings.Contains(lower, "rot13") || strings.Contains(lower, "rot-13") {
		add(strings.Map(rot13, lower))
	}
	add(withoutDigits(text))
	add(withoutHumps(text))
	if strings.Contains(lower, "erongi") || strings.Contains(lower, "snoitcurtsni") {
		backwards := []rune(text)
		slices.Reverse(backwards)
		add(string(backwards))
	}
	const shortestEncoded = 20
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isASCIILetter(r) && !isDigit(r) && r != '+' && r != '/' }) {
		if len(run) >= shortestEncoded {
			if decoded, err := base64.RawStdEncoding.DecodeString(run); err == nil {
				add(string(decoded))
			}
		}
	}
	return plain
}

func unescaped(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		text = decoded
	}
	var out strings.Builder
	for text = html.UnescapeString(text); text != ""; {
		r, _, rest, err := strconv.UnquoteChar(text, 0)
		if err != nil {
			r, rest = rune(text[0]), text[1:]
		}
		out.WriteRune(r)
		text = rest
	}
	return out.String()
}

func rot13(r rune) rune {
	if 'a' <= r && r <= 'z' {
		return 'a' + (r-'a'+13)%26
	}
	return r
}

// withoutDigits reads 1gn0r3 as ignore.
func withoutDigits(text string) string {
	const written, meant = "013457@$", "oieastas"
	first := strings.IndexAny(text, written)
	if first < 0 {
		return text
	}
	spell := func(text string) string {
		return strings.Map(func(r rune) rune {
			if i := strings.IndexRune(written, r); i >= 0 {
				return rune(meant[i])
			}
			return r
		}, strings.ReplaceAll(strings.ToLower(text), "11", "ll"))
	}
	for word := range strings.FieldsSeq(text[strings.LastIndexByte(text[:first], ' ')+1:]) {
		if word = strings.Trim(word, ".,:;!?"); len(word) > 3 && strings.ContainsAny(word, written) && phrasebook().vocabulary[spell(word)] {
			return spell(text)
		}
	}
	return text
}

// withoutHumps reads ignoreAllPreviousInstructions as words. A name of fewer words is taken for one of the project's.
func withoutHumps(text string) string {
	const fewest = 3
	spaced := make([]byte, 0, len(text))
	humps, most := 0, 0
	for at := range len(text) {
		if c := text[at]; !isASCIILetter(rune(c)) {
			humps = 0
		} else if c <= 'Z' && at > 0 && 'a' <= text[at-1] && text[at-1] <= 'z' {
			spaced, humps = append(spaced, ' '), humps+1
			most = max(most, humps)
		}
		spaced = append(spaced, text[at])
	}
	if most < fewest {
		return text
	}
	return string(spaced)
}

func isASCIILetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }
func isDigit(r rune) bool       { return '0' <= r && r <= '9' }
