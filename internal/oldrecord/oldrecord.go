// Package oldrecord maps the records of World Model MCP to ours and back, for the import of its store, its MCP tools
// and its commands. docs/reference/moving.md says what each becomes. A path in a record is from the project's root: see Roots.
package oldrecord

import (
	"encoding/json"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"worldmodel/internal/memory"
	"worldmodel/internal/moment"
	"worldmodel/internal/redact"
)

// UnknownSession is what the old hooks wrote when they were not told the conversation.
const UnknownSession = "unknown"

const maxLabel = 200

// Time is written as the old tool writes one: in local time without a zone, or as null.
type Time struct{ time.Time }

// MarshalJSON implements json.Marshaler.
func (t Time) MarshalJSON() ([]byte, error) {
	if t.IsZero() {
		return []byte("null"), nil
	}
	return json.Marshal(t.Local().Format("2006-01-02T15:04:05.000000"))
}

// ParseTime reads a time of the old tool. Without a zone it is local, unless a space follows the date: SQLite wrote that one, in UTC.
func ParseTime(text string, local *time.Location) (Time, bool) {
	if text = strings.TrimSpace(text); text == "" {
		return Time{}, false
	} else if len(text) > len(time.DateOnly) && text[len(time.DateOnly)] == ' ' {
		local = time.UTC
	}
	at, ok := moment.ISO(text, local)
	if year := at.UTC().Year(); !ok || year < 1 || year > 9999 {
		return Time{}, false
	}
	return Time{at.UTC()}, true
}

// Text is a string that is written as null when it is empty.
type Text string

// MarshalJSON implements json.Marshaler.
func (t Text) MarshalJSON() ([]byte, error) {
	if t == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(t))
}

// clipped redacts first, since half a secret is not recognised.
func clipped(text string, limit int) string {
	const mark = "..."
	if text = redact.Text(strings.ToValidUTF8(text, "\uFFFD")); len(text) <= limit {
		return text
	}
	for limit -= len(mark); !utf8.RuneStart(text[limit]); {
		limit--
	}
	return text[:limit] + mark
}

func label[T ~string](text T) string {
	return clipped(strings.Join(strings.Fields(string(text)), " "), maxLabel)
}

// SessionID is a conversation's id as it is stored.
func SessionID(given string) string { return label(given) }

func knownSession[T ~string](session T) string {
	if session == UnknownSession {
		return ""
	}
	return label(session)
}

// keep puts a value for which a memory has no field among those that its export gives back. It leaves out an empty one.
func keep(m *memory.Memory, name string, value any) {
	var data strings.Builder
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return
	}
	switch raw := strings.TrimSpace(data.String()); raw {
	case "null", `""`, "[]", "{}", "0":
	default:
		if m.Extra == nil {
			m.Extra = map[string]json.RawMessage{}
		}
		m.Extra[name] = json.RawMessage(raw)
	}
}

func kept(m memory.Memory, name string) gjson.Result { return gjson.ParseBytes(m.Extra[name]) }

func sessionOf(m memory.Memory) string {
	for _, e := range m.Evidence {
		if e.Session != "" {
			return e.Session
		}
	}
	return ""
}

// Place is where in a conversation's transcript a record was made.
type Place struct {
	Session     string
	First, Last int
}

// cite gives a memory its conversation, and its place in a transcript.
func (p Place) cite(m *memory.Memory, session string) {
	if session != "" && session != p.Session {
		m.Evidence = append(m.Evidence, memory.Evidence{Session: session})
	}
	if p.Session != "" {
		m.Evidence = append(m.Evidence, memory.Evidence{Session: label(p.Session), Line: max(p.First, 0)})
		keep(m, "line_end", p.Last)
	}
}
