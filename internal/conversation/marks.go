package conversation

import (
	"iter"
	"strconv"
	"strings"
	"time"

	"worldmodel/internal/sysfile"
)

const maxMarksSize = 8 << 20

// Stops stands in for an agent, to name the file that lists a conversation's stops for the status line. No hook reads it.
const Stops = "\x00stops"

// MarkKind says what a mark records.
type MarkKind string

// The kinds of mark. A reader skips one that it does not know.
const (
	Allowed MarkKind = "allowed" // the user lifted the rule whose id is the subject
	Renewed MarkKind = "renewed" // and then gave that rule again
	// PushedBack is a call that was denied once: what it does, and then its id and those of the rules.
	PushedBack MarkKind = "pushed"
	// Forgot is a compaction of the context that the subject stands for.
	Forgot MarkKind = "forgot"
	// GaveWay is a repeated call that ran, since nobody could be asked.
	GaveWay MarkKind = "gave"
	// Asked is a repeated call that was put to the user: its id, and then those of the rules.
	Asked MarkKind = "asked"
	// Stopped is a call that was denied or put to the user: its first rule, and then its id. It goes to the file of Stops.
	Stopped MarkKind = "stopped"
	// Foreign is a rule of another project that a call broke, by its id.
	Foreign MarkKind = "foreign"

	// Offered is a lesson that the context has been given: its id, and then the call's.
	Offered MarkKind = "offered"
	// Fired is a task or reminder that came up, and then the conversation and the occasion. The project has one file of them.
	Fired MarkKind = "fired"
	// Warned is a rule and a path, and then what that file broke before. It passes from a call's note to a file for the turn.
	Warned MarkKind = "warned"

	// In a conversation's file for one worktree:

	Edited  MarkKind = "edited"  // a path; also in the note of a command line
	Ran     MarkKind = "ran"     // a run_first entry that succeeded
	Ordered MarkKind = "ordered" // a folder with `before` rules of its own, in which a file was edited

	// In a conversation's file for its work that is not yet noted:

	Wrote MarkKind = "wrote" // a file, and the hashes of what a call adds to it
	Noted MarkKind = "noted" // the end of the last turn

	// In a worktree's own file, a call's id. In a call's note, the worktree that it has entered.

	Began MarkKind = "began"
	Ended MarkKind = "ended"

	// In a call's note:

	Planned MarkKind = "planned" // a worktree, and then the marks that the call will earn there
	Judged  MarkKind = "judged"  // a rule and a path that were judged before the call
	Told    MarkKind = "told"    // what the model was told after the call

	Sketched MarkKind = "sketched" // a source file that the call is to change, and the hashes of its lines
	Moved    MarkKind = "moved"    // such a file, and its old name
	Advised  MarkKind = "advised"  // a finding about code that the context has been told, and then the call's id
)

// Mark is one thing that happened in a conversation and bears on later verdicts. Tool events read and add marks,
// so they are lines of plain text, appended without a lock.
type Mark struct {
	Kind    MarkKind
	At      time.Time
	Subject string
	Detail  string
}

// Marks is a conversation's marks, as they were when they were read.
type Marks string

func (f File) marksPath() string { return string(f) + ".marks" }

// Marks returns none if the file is missing or unreadable.
func (f File) Marks() Marks {
	if f == "" {
		return ""
	}
	data, _ := sysfile.Read(f.marksPath(), maxMarksSize)
	return Marks(data)
}

// Join returns the marks as a file holds them.
func Join(marks ...Mark) Marks {
	var text strings.Builder
	for _, mark := range marks {
		// The first line end closes any fragment that a short write left.
		text.WriteString("\n" + string(mark.Kind) + "\t" + escape(mark.Subject) + "\t" + escape(mark.Detail) + "\t" + strconv.FormatInt(mark.At.UnixNano(), 36) + "\n")
	}
	return Marks(text.String())
}

func escape(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(text, "%", "%25"), "\t", "%09"), "\n", "%0A")
}

func unescape(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(text, "%0A", "\n"), "%09", "\t"), "%25", "%")
}

// Add appends marks in one write.
func (f File) Add(marks ...Mark) error {
	if f == "" {
		return errNowhere
	}
	line := []byte(Join(marks...))
	return f.appendTo(f.marksPath(), line)
}

// Of yields the marks of one kind, oldest first.
func (m Marks) Of(kind MarkKind) iter.Seq[Mark] {
	return func(yield func(Mark) bool) {
		lead := "\n" + string(kind) + "\t"
		for _, rest, found := strings.Cut(string(m), lead); found; _, rest, found = strings.Cut(rest, lead) {
			line, _, _ := strings.Cut(rest, "\n")
			subject, line, _ := strings.Cut(line, "\t")
			detail, at, _ := strings.Cut(line, "\t")
			if nanos, err := strconv.ParseInt(at, 36, 64); err == nil && !yield(Mark{kind, time.Unix(0, nanos), unescape(subject), unescape(detail)}) {
				return
			}
		}
	}
}

// AsOf returns the marks with no time that lies ahead of now. Such a time is from a clock that has since been set back,
// and would pass for later than all that follows. It becomes the moment after the marks before it.
func (m Marks) AsOf(now time.Time) Marks {
	const longestHook = 10 * time.Second // one that began after this one may have left a mark already
	limit, latest := now.Add(longestHook).UnixNano(), int64(0)
	var mended []byte
	copied, end := 0, 0
	for line := range strings.Lines(string(m)) {
		end += len(line)
		tab := strings.LastIndexByte(line, '\t')
		if tab < 0 {
			continue
		}
		if nanos, _ := strconv.ParseInt(strings.TrimSuffix(line[tab+1:], "\n"), 36, 64); nanos <= limit {
			latest = max(latest, nanos)
			continue
		}
		latest++
		mended = append(strconv.AppendInt(append(mended, m[copied:end-len(line)+tab+1]...), latest, 36), '\n')
		copied = end
	}
	return Marks(mended) + m[copied:]
}

// Has reports whether there is a mark of this kind about the subject.
func (m Marks) Has(kind MarkKind, subject string) bool {
	return strings.Contains(string(m), "\n"+string(kind)+"\t"+escape(subject)+"\t")
}

// Allows reports whether the user has lifted a rule, and not given it again since.
func (m Marks) Allows(id string) bool {
	last := func(kind MarkKind) int { return strings.LastIndex(string(m), "\n"+string(kind)+"\t"+escape(id)+"\t") }
	return last(Allowed) > last(Renewed)
}
