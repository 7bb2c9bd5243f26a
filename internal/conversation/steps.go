package conversation

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"worldmodel/internal/action"
	"worldmodel/internal/jsonout"
	"worldmodel/internal/outcome"
	"worldmodel/internal/redact"
	"worldmodel/internal/sysfile"
)

const (
	// MaxStepText bounds each text of a step, in bytes.
	MaxStepText  = 4 << 10
	maxStepEdits = 8
	maxStepFiles = 200
	maxStepsSize = 64 << 20
)

// Step is a tool call that ran. Its texts are redacted, and long ones are cut at a line's end.
type Step struct {
	ID     string // that of the call's event: the same for a hook that fires twice
	At     time.Time
	Call   action.Call
	Failed bool

	Changed []string       // the absolute paths of the files that it is known to have changed
	Outcome outcome.Result // of a command line
	// Transcript and CallID say where to look up whether it failed, if the harness did not tell.
	Transcript, CallID string
}

// IsCommand reports whether the call is a command line.
func (s Step) IsCommand() bool { return s.Call.IsCommandLine() }

func (f File) stepsPath() string { return string(f) + ".steps" }

// AddStep appends to what the conversation has done, which is kept until it ends.
func (f File) AddStep(step Step) error {
	if f == "" {
		return errNowhere
	}
	var edits []string
	for _, edit := range step.Call.Edits[:min(len(step.Call.Edits), maxStepEdits)] {
		edits = append(edits, keepable(edit.Old), keepable(edit.New))
	}
	line := jsonout.Object(nil).Text("id", step.ID).Text("at", strconv.FormatInt(step.At.UnixNano(), 10)).
		Text("tool", strconv.Itoa(int(step.Call.Tool))).Text("dir", step.Call.Dir).Text("path", keepable(step.Call.Path)).
		Text("text", keepable(step.Call.Text)).Texts("edits", edits)
	var changed []string
	for _, path := range step.Changed[:min(len(step.Changed), maxStepFiles)] {
		changed = append(changed, keepable(path))
	}
	result := step.Outcome
	line = line.Texts("changed", changed).Text("transcript", step.Transcript).Text("call", step.CallID).
		Text("runner", result.Runner).Text("tests", string(result.Tests)).Texts("failing", result.Failing).Texts("errors", result.Errors).
		Raw("failed", flag(step.Failed)).Raw("alarmed", flag(result.Alarmed)).Raw("stopped", flag(result.Stopped))
	return f.appendTo(f.stepsPath(), append(append([]byte{'\n'}, line...), '\n'))
}

func flag(set bool) []byte {
	if set {
		return []byte("true")
	}
	return nil
}

// Kept returns the step with its call as Steps would give it. That shares no memory with the original, which may be large.
func (s Step) Kept() Step {
	call := action.Call{Tool: s.Call.Tool, Dir: strings.Clone(s.Call.Dir), Path: strings.Clone(keepable(s.Call.Path)), Text: strings.Clone(keepable(s.Call.Text))}
	for _, edit := range s.Call.Edits[:min(len(s.Call.Edits), maxStepEdits)] {
		call.Edits = append(call.Edits, action.Replacement{Old: strings.Clone(keepable(edit.Old)), New: strings.Clone(keepable(edit.New))})
	}
	s.ID, s.Call = strings.Clone(s.ID), call
	return s
}

// keepable redacts more than it keeps, so that no secret is cut in half and missed.
func keepable(text string) string {
	cut := func(text string, limit int) string {
		if len(text) <= limit {
			return text
		}
		if end := strings.LastIndexByte(text[:limit], '\n'); end >= 0 {
			return text[:end+1]
		}
		return strings.ToValidUTF8(text[:limit], "")
	}
	return cut(redact.Text(cut(text, 2*MaxStepText)), MaxStepText)
}

// Steps returns up to limit of the newest steps, oldest first.
func (f File) Steps(limit int) []Step {
	if f == "" {
		return nil
	}
	data, _ := sysfile.Read(f.stepsPath(), maxStepsSize)
	lines := strings.Split(string(data), "\n")
	steps, seen := make([]Step, min(limit, len(lines))), map[string]bool{}
	first := len(steps)
	for i := len(lines) - 1; i >= 0 && first > 0; i-- {
		if step, ok := parseStep(lines[i]); ok && !seen[step.ID] {
			first--
			seen[step.ID], steps[first] = true, step
		}
	}
	return steps[first:]
}

// StepsFrom returns the steps from a byte offset on, oldest first, and the offset for the next reading.
func (f File) StepsFrom(offset int64) (steps []Step, next int64) {
	data, _ := sysfile.View(f.stepsPath(), maxStepsSize)
	if offset < 0 || offset > int64(len(data)) { // they were dropped, and have begun anew
		offset = 0
	}
	text := string(data[offset:])
	text = text[:strings.LastIndexByte(text, '\n')+1]
	seen := map[string]Step{}
	for line := range strings.Lines(text) {
		step, ok := parseStep(line)
		if twin, known := seen[step.ID]; ok && (!known || twin.Failed != step.Failed || step.At.Sub(twin.At).Abs() > TwinWindow) {
			steps, seen[step.ID] = append(steps, step), step
		}
	}
	return steps, offset + int64(len(text))
}

func texts(list gjson.Result) (all []string) {
	for _, text := range list.Array() {
		all = append(all, text.Str)
	}
	return all
}

func parseStep(line string) (Step, bool) {
	if !strings.HasPrefix(line, "{") || !gjson.Valid(line) {
		return Step{}, false
	}
	fields := gjson.Parse(line).Map()
	step := Step{
		ID: fields["id"].Str, At: time.Unix(0, fields["at"].Int()), Failed: fields["failed"].Bool(),
		Call:    action.Call{Tool: action.Tool(fields["tool"].Uint()), Dir: fields["dir"].Str, Path: fields["path"].Str, Text: fields["text"].Str},
		Changed: texts(fields["changed"]), Transcript: fields["transcript"].Str, CallID: fields["call"].Str,
		Outcome: outcome.Result{
			Runner: fields["runner"].Str, Tests: outcome.Verdict(fields["tests"].Str), Failing: texts(fields["failing"]), Errors: texts(fields["errors"]),
			Alarmed: fields["alarmed"].Bool(), Stopped: fields["stopped"].Bool(),
		},
	}
	for edits := fields["edits"].Array(); len(edits) >= 2; edits = edits[2:] {
		step.Call.Edits = append(step.Call.Edits, action.Replacement{Old: edits[0].Str, New: edits[1].Str})
	}
	return step, true
}

// DropSteps follows the conversation's end.
func (f File) DropSteps() {
	if f != "" {
		_ = os.Remove(f.stepsPath()) // Prune takes what is left
	}
}

func (f File) appendTo(path string, data []byte) error {
	err := sysfile.Append(path, data)
	if errors.Is(err, fs.ErrNotExist) {
		_ = os.Mkdir(filepath.Dir(string(f)), 0o700) // if it matters, the second try fails too
		err = sysfile.Append(path, data)
	}
	return err
}
