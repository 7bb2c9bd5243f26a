// Package outcome reads what a command printed: how its tests ended, and which errors it names.
// It runs after tool calls, so it compiles no regular expression and reads a bounded part of the text.
package outcome

import (
	"slices"
	"strings"

	"worldmodel/internal/redact"
	"worldmodel/internal/terminal"
)

// Limits, in bytes and in entries.
const (
	headSize, tailSize = 16 << 10, 48 << 10
	maxLine            = 1 << 10
	maxText            = 200
	maxNames           = 20
	maxErrors          = 4
)

// Verdict is how a run of tests ended.
type Verdict string

// The verdicts. The zero value is for output that does not say.
const (
	Passed Verdict = "passed"
	Failed Verdict = "failed"
)

// Result is what a command's output says. Its texts are redacted.
type Result struct {
	Runner  string // "go", "pytest", "jest", "vitest" or "cargo"
	Tests   Verdict
	Failing []string // the names of tests, or of files and packages that did not load
	Errors  []string // the lines that tell this failure from others, best first
	Alarmed bool     // some line speaks of an error, however vaguely
	Stopped bool     // the command was interrupted or refused, so it says nothing about the code
}

// Read takes any bytes.
func Read(output string) Result {
	if len(output) > headSize+tailSize {
		output = output[:strings.LastIndexByte(output[:headSize], '\n')+1] + afterFirstLine(output[len(output)-tailSize:])
	}
	r := reader{Result: Result{Stopped: wasStopped(output)}}
	for line := range strings.Lines(output) {
		if len(line) > maxLine {
			continue
		}
		line = strings.TrimRight(withoutColour(fromGoJSON(line)), " \r\n")
		line = line[strings.LastIndexByte(line, '\r')+1:]
		if text := strings.TrimSpace(line); text != "" && !r.readTestLine(line, text) {
			r.readErrorLine(text)
		}
	}
	r.Failing = withoutParents(r.Failing)
	if len(r.Failing) == 0 {
		r.Failing = r.suites
	}
	r.Errors = append(r.Errors, r.weakErrors...)
	r.Errors = r.Errors[:min(len(r.Errors), maxErrors)]
	return r.Result
}

// Signs returns the texts by which a failure is known again: its errors or, for mere assertions, the names of its tests.
func (r Result) Signs() []string {
	if len(r.Errors) > 0 {
		return r.Errors
	}
	return slices.DeleteFunc(slices.Clone(r.Failing), func(name string) bool {
		isFile := strings.ContainsAny(before(name, " "), "./") && !holdsAny(name, " > |::") && !strings.HasPrefix(name, "Test")
		return isFile || strings.HasSuffix(name, " failed]")
	})
}

type reader struct {
	Result
	suites     []string // files and packages, which stand in where no test is named
	weakErrors []string
	inNames    bool // in cargo's closing list
	afterTitle bool // the next line is a failure's message, whatever it says
}

func afterFirstLine(text string) string { return text[strings.IndexByte(text, '\n')+1:] }

func add(list []string, text string, limit int) []string {
	if len(list) >= limit {
		return list
	}
	if text = terminal.Flat(redact.Text(text), maxText); text == "" || slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

func withoutColour(line string) string {
	if !strings.Contains(line, "\x1b[") {
		return line
	}
	var plain strings.Builder
	for {
		before, rest, found := strings.Cut(line, "\x1b[")
		if plain.WriteString(before); !found {
			return plain.String()
		}
		rest = strings.TrimLeft(rest, "0123456789;?")
		line = rest[min(1, len(rest)):]
	}
}

func holdsAny(text, phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, "|") {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}
