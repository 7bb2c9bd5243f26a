package team

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/handover"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/terminal"
)

const (
	// turnWait is how long an exchange queues behind another of the same clone.
	turnWait = 15 * time.Second
	// The user hears of an outage once it has lasted an hour, and then once a day.
	quietOutage = time.Hour
	remindAfter = 24 * time.Hour
	namedRules  = 3
)

var errBusy = errors.New("another exchange of this clone is still running; try again in a moment")

// attempt is how the last exchange went.
type attempt struct {
	Began        time.Time `json:"began"`
	Succeeded    time.Time `json:"succeeded,omitzero"`
	Error        string    `json:"error,omitempty"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	FetchesOnly  bool      `json:"fetches_only,omitempty"`
	Told         time.Time `json:"told,omitzero"`
}

func attemptFile(dir project.Store) string { return filepath.Join(dir.Team(), "last.json") }

func lastAttempt(dir project.Store) (last attempt) {
	data, _ := sysfile.Read(attemptFile(dir), 64<<10)
	_ = json.Unmarshal(data, &last) // without it, only status knows less
	return last
}

// Trouble says why the last exchange failed, or is "".
func Trouble(dir project.Store) string { return lastAttempt(dir).Error }

// takeTurn lets one exchange of a clone run at a time.
func takeTurn(ctx context.Context, dir project.Store) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, turnWait)
	defer cancel()
	lock := flock.New(filepath.Join(dir.Team(), "lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, errBusy
	} else if err != nil {
		return nil, fmt.Errorf("%w; an exchange has to write the store, so run it outside any sandbox", err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// Sync exchanges with the team's database, however long that takes.
func Sync(ctx context.Context, p project.Project, env project.Env) (Exchanged, error) {
	if !p.Store.IsInTeam() {
		return Exchanged{}, ErrNoTeam
	}
	release, err := takeTurn(ctx, p.Store)
	if err != nil {
		return Exchanged{}, err
	}
	defer release()
	return run(ctx, p, env)
}

// Follow is Sync for the process that a hook or a command starts. Many agents in one clone share one exchange.
func Follow(ctx context.Context, p project.Project, env project.Env, isAtRest bool) (Exchanged, error) {
	asked := time.Now()
	release, err := takeTurn(ctx, p.Store)
	if err != nil {
		return Exchanged{}, err
	}
	var done Exchanged
	if began := lastAttempt(p.Store).Began; began.Before(asked) || began.After(time.Now()) {
		done, err = run(ctx, p, env)
	}
	if release(); isAtRest && done.needsTidying {
		err = errors.Join(err, store.Maintain(ctx, p.Store))
	}
	return done, err
}

// run needs the turn. It leaves word of how it went.
func run(ctx context.Context, p project.Project, env project.Env) (done Exchanged, err error) {
	began := time.Now()
	m, err := findMember(p, env)
	if errors.Is(err, ErrNoTeam) {
		return done, err
	} else if err == nil {
		done, err = m.connectAndExchange(ctx)
	}
	if time.Since(began) < handover.TeamWait*3/4 {
		_ = os.Remove(p.Store.SlowTeam()) // mostly there is none
	}
	noteAttempt(p.Store, began, done, err)
	for _, line := range done.news() {
		store.LeaveNews(p.Store, line)
	}
	return done, err
}

func (m member) connectAndExchange(ctx context.Context) (done Exchanged, err error) {
	db, err := m.open()
	if err == nil {
		defer db.Close()
		done, err = m.exchange(ctx, db)
	}
	if err != nil {
		err = fmt.Errorf("the exchange with %s failed: %s", shownAddress(m.URL), oneLine(err))
	}
	return done, err
}

func noteAttempt(dir project.Store, began time.Time, done Exchanged, failure error) {
	last, now := lastAttempt(dir), time.Now()
	if failure == nil {
		last = attempt{Succeeded: now, FetchesOnly: done.FetchesOnly}
	} else if last.Error = failure.Error(); last.FailingSince.IsZero() || last.FailingSince.After(now) {
		last.FailingSince = now
	} else if now.Sub(last.FailingSince) > quietOutage && now.Sub(last.Told).Abs() > remindAfter {
		last.Told = now
		store.LeaveNews(dir, "world-model has not been able to exchange with your team since "+last.FailingSince.Local().Format("2006-01-02 15:04")+
			". It works on, and nothing is lost. For the cause, run `world-model team status`.")
	}
	last.Began = began
	data, _ := json.Marshal(last)                     // it is only times and text
	_ = atomicfile.WriteCache(attemptFile(dir), data) // without it, only status knows less
}

// news tells the user of what will now stop their agent, and how to be rid of it.
func (e Exchanged) news() (lines []string) {
	if e.purged > 0 {
		lines = append(lines, "world-model erased what a teammate has purged. Memories and rules: "+strconv.Itoa(e.purged)+".")
	}
	if len(e.acting) > namedRules {
		return append(lines, "world-model has "+strconv.Itoa(len(e.acting))+" new rules from your team. To see them, run `world-model rule list`.")
	}
	for _, r := range e.acting {
		lines = append(lines, `world-model has a new rule from your team: "`+terminal.Flat(r.Rule.Message, 160)+
			`" To switch it off for yourself, run `+"`world-model rule mute "+terminal.Line(r.Rule.ID)+"`.")
	}
	return lines
}
