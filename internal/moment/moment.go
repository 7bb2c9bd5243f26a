// Package moment reads a time as people type it.
package moment

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Span is the time that a text names: an instant, or a whole day, month or year, of which End is the last instant.
type Span struct{ Start, End time.Time }

// Parse reads ISO 8601 down to any precision, "now", "today", "yesterday", "tomorrow", "3 days ago" and "in 2h".
// A time without a zone is in that of now.
func Parse(text string, now time.Time) (Span, error) {
	words := strings.Join(strings.Fields(strings.ToLower(text)), " ")
	span, ok := relative(words, now)
	if !ok {
		span, ok = absolute(strings.ToUpper(words), now.Location())
	}
	if !ok || span.Start.UTC().Year() < 1 || span.End.UTC().Year() > lastYear {
		return Span{}, fmt.Errorf("%.60q is not a time; write it like 2026-03-14, 2026-03-14T09:30:00Z, yesterday, \"3 days ago\" or \"in 2 hours\"", text)
	}
	return span, nil
}

func lasting(start time.Time, years, months, days int) Span {
	return Span{start, start.AddDate(years, months, days).Add(-time.Nanosecond)}
}

func relative(words string, now time.Time) (Span, bool) {
	if days, named := map[string]int{"yesterday": -1, "today": 0, "tomorrow": 1}[words]; named {
		return lasting(time.Date(now.Year(), now.Month(), now.Day()+days, 0, 0, 0, 0, now.Location()), 0, 0, 1), true
	}
	at, ok := now, words == "now"
	if length, isPast := strings.CutSuffix(words, " ago"); isPast {
		at, ok = shifted(now, length, -1)
	} else if length, isFuture := strings.CutPrefix(words, "in "); isFuture {
		at, ok = shifted(now, length, 1)
	}
	return Span{at, at}, ok
}

func shifted(now time.Time, length string, sign int) (time.Time, bool) {
	const most = 100_000
	length = inDigits(length)
	unit := strings.TrimLeft(length, "0123456789")
	count, err := strconv.Atoi(strings.TrimSuffix(length, unit))
	if err != nil || count > most {
		return now, false
	}
	count *= sign
	switch strings.TrimSpace(unit) {
	case "s", "sec", "secs", "second", "seconds":
		return now.Add(time.Duration(count) * time.Second), true
	case "m", "min", "mins", "minute", "minutes":
		return now.Add(time.Duration(count) * time.Minute), true
	case "h", "hr", "hrs", "hour", "hours":
		return now.Add(time.Duration(count) * time.Hour), true
	case "d", "day", "days":
		return now.AddDate(0, 0, count), true
	case "w", "week", "weeks":
		return now.AddDate(0, 0, 7*count), true
	case "month", "months":
		return now.AddDate(0, count, 0), true
	case "y", "year", "years":
		return now.AddDate(count, 0, 0), true
	}
	return now, false
}

// inDigits rewrites the count of a length such as "two hours".
func inDigits(length string) string {
	if length == "half an hour" {
		return "30m"
	}
	const counts = "a:1 an:1 one:1 two:2 three:3 four:4 five:5 six:6 seven:7 eight:8 nine:9 ten:10 eleven:11 twelve:12 " +
		"fifteen:15 twenty:20 thirty:30 forty:40 forty-five:45 ninety:90"
	length = strings.NewReplacer("a couple of ", "two ", "a couple ", "two ", "a few ", "three ").Replace(length)
	word, unit, _ := strings.Cut(length, " ")
	for count := range strings.FieldsSeq(counts) {
		if digits, found := strings.CutPrefix(count, word+":"); found {
			return digits + unit
		}
	}
	return length
}

func absolute(text string, zone *time.Location) (Span, bool) {
	if at, err := time.ParseInLocation("2006", text, zone); err == nil {
		return lasting(at, 1, 0, 0), true
	}
	if at, err := time.ParseInLocation("2006-01", text, zone); err == nil {
		return lasting(at, 0, 1, 0), true
	}
	if at, err := time.ParseInLocation(time.DateOnly, text, zone); err == nil {
		return lasting(at, 0, 0, 1), true
	}
	at, ok := ISO(text, zone)
	return Span{at, at}, ok
}

// ISO reads an ISO 8601 date with or without a time. One that names no zone is in zone.
func ISO(text string, zone *time.Location) (time.Time, bool) {
	text = strings.Replace(strings.ToUpper(text), " ", "T", 1)
	if bare, isUTC := strings.CutSuffix(text, " UTC"); isUTC {
		text = bare + "Z"
	}
	for _, clock := range [...]string{"T15:04:05", "T15:04", ""} {
		for _, offset := range [...]string{"Z07:00", "", "Z0700", "Z07", " Z07:00", " Z0700"} {
			if at, err := time.ParseInLocation(time.DateOnly+clock+offset, text, zone); err == nil {
				_, err = at.MarshalJSON() // which is stricter about zones
				return at, err == nil
			}
		}
	}
	return time.Time{}, false
}

// Minute writes a time for people, in their zone.
func Minute(at time.Time) string { return at.Local().Format("2006-01-02 15:04") }
