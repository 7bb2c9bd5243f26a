package backup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/sysfile"
)

const (
	// A backup is due when the journal has half the size of the last one, within these bounds, or after a day.
	shortJournal = 256 << 10
	longJournal  = 16 << 20
	day          = 24 * time.Hour
	// restAfterFailure keeps a store that cannot be backed up from being read whole after every write.
	restAfterFailure = 10 * time.Minute

	keptNewest   = 3
	keptInAll    = 7 // those after the newest are each of another day
	keptAlways   = 2 // whatever their size
	keptBytes    = 512 << 20
	keptReplaced = 5
)

// IsDue reports whether a store that has just been written should be backed up. It reads no file.
func (s Shelf) IsDue(now time.Time) bool {
	if failed, err := os.Stat(s.join("failed")); err == nil && now.Sub(failed.ModTime()).Abs() < restAfterFailure {
		return false
	}
	last := s.lastNumber()
	info, err := os.Stat(s.path(last, Suffix))
	isDue := err != nil || now.Sub(info.ModTime()).Abs() > day ||
		sizeOf(s.path(last, journalSuffix)) > min(max(info.Size()/2, shortJournal), longJournal)
	return isDue && (sysfile.IsWritableDir(string(s)) || !sysfile.Exists(string(s)) && sysfile.IsWritableDir(filepath.Dir(string(s))))
}

// NoteOutcome keeps the reason for which a backup failed, until one succeeds.
func (s Shelf) NoteOutcome(failure error) {
	if failure == nil {
		_ = os.Remove(s.join("failed"))
	} else {
		_ = os.WriteFile(s.join("failed"), []byte(failure.Error()), 0o600) // doctor sees a shelf that cannot be written
	}
}

// Failure is why the last backup failed, or "".
func (s Shelf) Failure() string {
	text, _ := sysfile.Read(s.join("failed"), 64<<10)
	return strings.TrimSpace(string(text))
}

// Next begins the next automatic backup. The shelf must be locked.
func (s Shelf) Next() (*Draft, error) {
	_ = s.Remove(s.drafts()...) // they only take room
	return NewDraft(s.path(s.lastNumber()+1, Suffix))
}

// BeginJournal makes the journal of the draft that Next returned. The store must not have been unlocked since.
func (s Shelf) BeginJournal(header Header) error {
	return s.begin(s.lastNumber()+1, Entry{From: header.Step, Header: header})
}

// NextReplaced begins a copy of what a restore replaces. The shelf must be locked.
func (s Shelf) NextReplaced() (*Draft, error) {
	return NewDraft(s.path(append(s.numbers(replacedSuffix), 0)[0]+1, replacedSuffix))
}

// Prune deletes what is past the bounds. It must follow a new backup, with the shelf still locked.
func (s Shelf) Prune() error {
	kept, replaced := keep(s.Points()), s.Replaced()
	if len(kept) == 0 {
		return nil
	}
	// The journals since the last of the newest let each of those stand in for the ones after it.
	chainedFrom := kept[min(len(kept), keptNewest)-1].number
	expired := replaced[min(len(replaced), keptReplaced):]
	for _, number := range s.numbers(Suffix, journalSuffix) {
		if slices.ContainsFunc(kept, func(p Point) bool { return p.number == number }) {
			continue
		}
		if expired = append(expired, s.path(number, Suffix)); number < chainedFrom {
			expired = append(expired, s.path(number, journalSuffix))
		}
	}
	return s.Remove(expired...)
}

// keep also spares the last backup of an earlier database, which a new one that took its place must not push out.
func keep(points []Point) (kept []Point) {
	points = slices.DeleteFunc(points, func(p Point) bool { return p.Problem != nil })
	earlier, hasEarlier := Earlier(points)
	days, bytes := map[string]bool{}, int64(0)
	for _, p := range points {
		date := p.start.At.Format(time.DateOnly)
		isWanted := len(kept) < keptNewest || len(kept) < keptInAll && !days[date] && p.Path != ""
		if len(kept) < keptAlways || isWanted && bytes+p.Bytes <= keptBytes || hasEarlier && p.number == earlier.number {
			kept, days[date], bytes = append(kept, p), true, bytes+p.Bytes
		}
	}
	return kept
}

// Earlier returns the newest point that holds something and is of another database than the first.
func Earlier(points []Point) (Point, bool) {
	for _, p := range points {
		if p.Store != points[0].Store && p.Store != "" && points[0].Store != "" && p.Operations > 0 {
			return p, true
		}
	}
	return Point{}, false
}
