package report

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/journal"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/moment"
	"worldmodel/internal/plural"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/terminal"
)

const (
	// liveEntries fills a tall window.
	liveEntries = 50
	// liveVerdicts is how many are searched for stops.
	liveVerdicts = 500
	liveText     = 300
)

// Live is the status with the latest news. Each list is newest first.
type Live struct {
	Status
	Stopped []News `json:"stopped"`
	Learned []News `json:"learned"`
	Waiting []News `json:"waiting"`
	// WaitingTotal counts those beyond the list too.
	WaitingTotal int    `json:"waiting_total"`
	Fault        string `json:"fault,omitempty"` // of the store, which may have passed by the next look
}

// News is a call that a rule stopped, or a rule or a memory.
type News struct {
	At   time.Time `json:"at"`
	Kind string    `json:"kind"` // "denied", "asked", "rule" or a kind of memory
	ID   string    `json:"id"`   // of the rule or the memory
	Text string    `json:"text"` // the call, the rule's message or the memory
}

// String is the status without the news.
func (l Live) String() string {
	if l.Fault != "" {
		return l.Status.String() + "\nProblem:   " + terminal.Line(l.Fault)
	}
	return l.Status.String()
}

// Counts is one line.
func (l Live) Counts() string {
	counts := []string{plural.Count(l.Rules, "rule")}
	if l.Status.Status != nil {
		counts = append(counts, plural.Count(l.Memories, "memory"), plural.Count(l.Events, "event"),
			plural.Count(l.Verdicts, "verdict"), plural.Count(l.Compactions, "compaction"))
	}
	return strings.Join(counts, ", ")
}

// LastCall says when a harness last called, and which. It is "" if none has.
func (l Live) LastCall() (text string) {
	if l.Status.Status == nil {
		return ""
	}
	var last time.Time
	for _, name := range slices.Sorted(maps.Keys(l.LastCalls)) {
		if at := l.LastCalls[name]; at.After(last) {
			last, text = at, moment.Minute(at)+" from "+name
		}
	}
	return text
}

// Watcher follows one project.
type Watcher struct {
	Project project.Project
	Env     project.Env

	last  Live
	stamp string // of the files when last was read; "" if that cannot be relied on
}

// Look opens the store only if a file has changed since the last look.
func (w *Watcher) Look(ctx context.Context) Live {
	before := w.stampFiles()
	if string(before.Bytes) == w.stamp {
		return w.last
	}
	var live Live
	var err error
	live.Status, err = gatherStatus(ctx, w.Project, w.Env, live.readNews)
	if w.stamp = ""; err != nil {
		live.Fault, live.Status.Status = err.Error(), w.last.Status.Status
		live.Stopped, live.Learned, live.Waiting, live.WaitingTotal = w.last.Stopped, w.last.Learned, w.last.Waiting, w.last.WaitingTotal
	} else if !before.Unsettled {
		w.stamp = string(before.Bytes)
	}
	w.last = live
	return live
}

func (w *Watcher) stampFiles() (stamp sysfile.Stamp) {
	p, now := w.Project, time.Now()
	paths := []string{p.RulesFile(), w.Env.UserRulesFile(), w.Env.UserConfigFile(), p.Store.Paused(), p.Store.Seeded(), p.Store.Backtests()}
	for _, name := range project.InstructionNames("") {
		paths = append(paths, filepath.Join(p.Root, name))
	}
	for _, file := range w.last.RuleFiles {
		paths = append(paths, file.Path)
	}
	for _, folder := range []string{p.Store.Database(), p.Store.Spool(), filepath.Join(p.Store.Code(), "db")} {
		entries, _ := os.ReadDir(folder) // one that is missing has another stamp
		for _, entry := range entries {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	for _, path := range paths {
		stamp.Add(path, now)
	}
	return stamp
}

func (l *Live) readNews(r *store.Reader) error {
	verdicts, err := r.Verdicts(liveVerdicts)
	if err != nil {
		return err
	}
	rules, err := r.Learned()
	if err != nil {
		return err
	}
	memories, err := r.Recent(liveEntries)
	if err != nil {
		return err
	}
	held, err := r.Held()
	learnt, waiting := newsOfMemories(memories), newsOfMemories(held)
	for _, rule := range rules {
		if news := (News{rule.At, "rule", rule.Rule.ID, rule.Rule.Message}); rule.State == learned.Active {
			learnt = append(learnt, news)
		} else if rule.State == learned.Proposed {
			waiting = append(waiting, news)
		}
	}
	l.Stopped, l.Learned, l.Waiting, l.WaitingTotal = latest(newsOfStops(verdicts)), latest(learnt), latest(waiting), len(waiting)
	return err
}

func newsOfStops(verdicts []journal.Event) (news []News) {
	kinds := map[string]string{"deny": "denied", "ask": "asked", "defer": "asked"}
	for _, v := range verdicts {
		if kind := kinds[v.Decision]; kind != "" && len(v.Rules) > 0 {
			news = append(news, News{v.At, kind, v.Rules[0], v.Tool + " " + v.Subject})
		}
	}
	return news
}

func newsOfMemories(memories []memory.Memory) (news []News) {
	for _, m := range memories {
		text := m.Line(liveText)
		if m.IsHeld() { // an agent may be the one who watches
			text = "held because " + m.HeldBecause
		}
		news = append(news, News{m.RecordedAt, string(m.Kind), m.ID, text})
	}
	return news
}

func latest(news []News) []News {
	slices.SortStableFunc(news, func(a, b News) int { return b.At.Compare(a.At) })
	return append([]News{}, news[:min(len(news), liveEntries)]...)
}
