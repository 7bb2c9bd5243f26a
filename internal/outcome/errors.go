package outcome

import (
	"slices"
	"strings"
	"unicode"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/source"
)

// Phrases between bars, in lower case.
const (
	alarms = "error|err!|fatal|panic|exception|fail|cannot |can't |couldn't |could not |unable to |not found|no such |missing |undefined|unknown |" +
		"unrecognized|invalid |denied|refused|not set|must be set|is required|no module|no rule to|not defined|not installed|already in use|out of date|not recognized"
	stops = "world-model stopped this call|the user declined|user doesn't want|rejected by user|rejected by the user|permission to use |interrupted by user|" +
		"command aborted|aborted by user|command timed out|keyboardinterrupt|signal: interrupt|signal: killed|signal: terminated|by the sandbox|sandbox denied|" +
		"exit code 130|exit code 137|exit code 143|with code 130|with code 137|with code 143"
	// vague lines come with any failure of their program, or are an assertion's, which says nothing without its test.
	vague = "assert|expect(|expected:|received:|, want |complete log|for more information|could not compile|waiting for other jobs|traceback (|" +
		"error syscall|error errno|this is related to|to see a list|usage:|" +
		"elifecycle|lifecycle script|error command|error path|error workspace|error location|during collection|error collecting|while importing test|" +
		"make: ***|collected |]: ***|short test summary|rust_backtrace|during handling of|direct cause of|0 errors|no errors|0 failed|warning|warn |hint:|help:|note:"
	commonWords = "error errors err fatal panic exception fail fails failed failure failures failing exit exited code status command process with " +
		"npm pnpm yarn make test tests suite suites build run script job task step the a an of in to is was has have at and or some one more found " +
		"non zero returned problem problems unknown occurred something went wrong see above for details check checks compilation passed total s ms " +
		"unexpected internal file files aborting due previous e not ok finished completed execution"
)

func (r *reader) readErrorLine(text string) {
	isMessage := r.afterTitle
	if r.afterTitle = false; !isMessage && !mayAlarm(text) {
		return
	}
	lower := strings.ToLower(text)
	if !isMessage && !holdsAny(lower, alarms) || isQuotedCode(text) {
		return
	}
	if !holdsAny(lower, "0 errors|no errors|0 failed|warning|warn ") {
		r.Alarmed = true
	}
	if len(r.Errors) >= maxErrors || holdsAny(lower, vague) && !strings.Contains(lower, "no rule to") || !isTelling(text) {
		return
	}
	text = strings.TrimSpace(strings.TrimPrefix(text, "E  "))
	if isMessage || holdsAny(lower, "error:|error[|error |exception:|fatal:|panic:|not found|no such |no rule to") && !strings.Contains(lower, "error code") {
		r.Errors = add(r.Errors, text, maxErrors)
	} else {
		r.weakErrors = add(r.weakErrors, text, maxErrors)
	}
}

// mayAlarm spares most lines the search for each alarm. It knows four bytes of every one.
func mayAlarm(text string) bool {
	for i := 0; i+4 <= len(text); i++ {
		last := [4]byte{text[i] | 0x20, text[i+1] | 0x20, text[i+2] | 0x20, text[i+3] | 0x20}
		switch string(last[:]) {
		case "rror", "err!", "fata", "pani", "xcep", "fail", "not ", "n't ", "unab", "no s", "miss", "ndef", "unkn", "nrec", "nval", "deni", "efus",
			"t be", "s re", "no m", "no r", "y in", "t of":
			return true
		}
	}
	return false
}

// wasStopped looks where a harness or a shell says so: at the start and the end of the output.
func wasStopped(output string) bool {
	return holdsAny(strings.ToLower(output[:min(len(output), maxText)]+"\n"+output[max(0, len(output)-maxText):]), stops)
}

// isQuotedCode reports whether the line is a stack's frame, or source that an error shows.
func isQuotedCode(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	gutter := strings.TrimLeft(text, "0123456789> ")
	return source.Listed("at File > raise throw def if return except catch import from const let self = -->", first) || strings.HasPrefix(gutter, "|") || strings.HasPrefix(text, "<frozen") ||
		startsWithDigit(text) && strings.HasPrefix(gutter, ": ") || strings.HasPrefix(text, "___") || strings.HasPrefix(text, "===") || strings.HasPrefix(text, "⎯")
}

func isTelling(line string) bool {
	_, isMissing := MissingProgram(line)
	words := normal(line)
	return isMissing || len(words) > 1 && slices.ContainsFunc(words, func(word string) bool { return word != "#" && !source.Listed(commonWords, word) })
}

// Signature is the same for two lines that differ only in folders, positions, numbers, addresses, times and the shell that speaks.
func Signature(line string) string { return fingerprint.Of(normal(line)...) }

func normal(line string) (words []string) {
	if program, ok := MissingProgram(line); ok {
		return []string{program, "not", "found"}
	}
	for field := range strings.FieldsSeq(strings.ToLower(line)) {
		if isPosition(field) {
			continue
		}
		if slash := strings.LastIndexAny(strings.TrimRight(field, `/\'":,`), `/\`); slash >= 0 && !strings.Contains(field[:slash], "@") {
			if folder := field[:slash]; strings.HasSuffix(folder, "/tmp") && !strings.Contains(field[slash:], ".") {
				field = "0"
			} else {
				field = field[slash+1:]
			}
		}
		for word := range strings.FieldsFuncSeq(field, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' }) {
			if isNumber(word) {
				word = "#"
			}
			// What leads a line, such as its time or its level, differs from one printer to the next.
			isLead := len(words) == 0 && source.Listed("# e error", word)
			if !isLead && (word != "#" || words[len(words)-1] != "#") {
				words = append(words, word)
			}
		}
	}
	return words
}

// isPosition reports whether the field is a place in a file, such as a.go:3:9: or a.ts(3,9):
func isPosition(field string) bool {
	at := strings.LastIndexByte(field, '.')
	if at < 0 {
		return false
	}
	ending := strings.TrimLeft(field[at+1:], "abcdefghijklmnopqrstuvwxyz")
	return len(ending) > 1 && len(ending) < len(field[at+1:]) && (ending[0] == ':' || ending[0] == '(') && startsWithDigit(ending[1:])
}

// isNumber takes in hashes, addresses and times, but not a name such as psycopg2.
func isNumber(word string) bool {
	name := strings.TrimRight(word, "0123456789")
	return startsWithDigit(word) || word == "localhost" || len(word) >= 6 && strings.ContainsAny(name, "0123456789") || len(word)-len(name) > 4
}

// MissingProgram returns the program that a shell says it cannot find.
func MissingProgram(line string) (string, bool) {
	if _, program, found := strings.Cut(line, "command not found: "); found {
		return program, true
	}
	rest, found := strings.CutSuffix(line, ": command not found")
	if !found {
		if rest, found = strings.CutSuffix(line, ": not found"); !strings.Contains(before(rest, ":"), "sh") {
			return "", false
		}
	}
	return rest[strings.LastIndexByte(rest, ' ')+1:], found
}
