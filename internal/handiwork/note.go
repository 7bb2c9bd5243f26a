// Package handiwork notes what agents have left in a worktree, so that the user's changes to it can be told later.
// It runs in the hook. docs/reference/learning.md describes the whole.
package handiwork

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/redact"
	"worldmodel/internal/source"
	"worldmodel/internal/sysfile"
)

// Limits of a note.
const (
	MaxFiles    = 40
	MaxFileSize = 128 << 10
	MaxSize     = 8 * MaxFiles * MaxFileSize // with the hashes, and the marks that stand for secrets
)

const format = "handiwork 1"

// Note is how some files stood when an agent's turn ended.
type Note struct {
	At               time.Time
	Harness, Session string
	Git              Position
	Files            []File
}

// File is one file that an agent wrote in.
type File struct {
	Name  string // from the root, with slashes
	Text  string // redacted
	Wrote Authorship
	stamp string // "" if it has to be read again
}

// IsCode reports whether a file of this name could teach anything.
func IsCode(name string) bool {
	return source.NewFile(name, "").Language.IsProgram() && !source.IsMade(name, "")
}

// Read returns a file as it is now. It reports false for one that is missing, too large, not text or a tool's work.
func Read(root, name string, now time.Time) (File, bool) {
	file := File{Name: name, stamp: stampOf(root, name, now)}
	data, err := sysfile.Read(filepath.Join(root, name), MaxFileSize)
	text := strings.TrimPrefix(string(data), "\ufeff")
	if err != nil || strings.Contains(text, "\x00") || source.IsMade(name, text) {
		return file, false
	}
	file.Text = redact.Text(strings.ReplaceAll(text, "\r\n", "\n"))
	return file, true
}

func stampOf(root, name string, now time.Time) string {
	var stamp sysfile.Stamp
	if stamp.Add(filepath.Join(root, name), now); stamp.Unsettled {
		return ""
	}
	return fingerprint.Of(string(stamp.Bytes))
}

// IsChanged reports whether the file has since changed by more than its formatting. One that was not touched costs a stat.
func (f File) IsChanged(root string, now time.Time) bool {
	if f.stamp != "" && f.stamp == stampOf(root, f.Name, now) {
		return false
	}
	current, ok := Read(root, f.Name, now)
	return ok && Gist(current.Text) != Gist(f.Text)
}

// Encode joins fields with zero bytes, which no path or noted text holds. Every prompt reads a note, and JSON would cost more.
func (n Note) Encode() []byte {
	fields := []string{
		format, strconv.FormatInt(n.At.UnixNano(), 10), n.Harness, strings.ReplaceAll(n.Session, "\x00", ""), n.Git.stamp, strconv.FormatInt(n.Git.logged, 10),
	}
	for _, file := range n.Files {
		fields = append(fields, file.Name, file.Text, string(file.Wrote), file.stamp)
	}
	return []byte(strings.Join(append(fields, format), "\x00"))
}

// Decode returns a note with no files for data that is damaged.
func Decode(data []byte) Note {
	const inHeader, perFile = 6, 4
	f := strings.Split(string(data), "\x00")
	if len(f) <= inHeader || (len(f)-inHeader)%perFile != 1 || f[0] != format || f[len(f)-1] != format {
		return Note{}
	}
	at, _ := strconv.ParseInt(f[1], 10, 64) // with 0, every call and every move of HEAD seems to have come since
	logged, _ := strconv.ParseInt(f[5], 10, 64)
	note := Note{At: time.Unix(0, at), Harness: f[2], Session: f[3], Git: Position{f[4], logged}}
	for f = f[inHeader:]; len(f) > 1; f = f[perFile:] {
		if filepath.IsLocal(f[0]) {
			note.Files = append(note.Files, File{f[0], f[1], Authorship(f[2]), f[3]})
		}
	}
	return note
}
