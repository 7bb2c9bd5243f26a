// Package consult has the optional model read what the grammar could not. Text waits in a queue, so that no prompt
// waits for a model, and an answer is only a draft. docs/reference/models.md describes it.
package consult

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"worldmodel/internal/config"
	"worldmodel/internal/learn"
	"worldmodel/internal/project"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/store"
	"worldmodel/internal/sysfile"
)

// restAfterFailure keeps a model that is down, or a quota that is spent, from being tried at every turn.
const restAfterFailure = 2 * time.Minute

var (
	errOff  = errors.New("no model is set")
	errBusy = errors.New("the model is being consulted already; try again when that has ended")
)

// models returns the endpoints that the user has set, or why there are none.
func models(p project.Project, env project.Env) ([]config.Model, error) {
	settings, problems := rulefile.LoadConfig(env)
	switch file := env.UserConfigFile(); {
	case len(settings.Models) == 0 && len(problems) > 0:
		return nil, fmt.Errorf("%w; %s", errOff, problems[0])
	case len(settings.Models) == 0:
		return nil, fmt.Errorf("%w; add a [[model]] with api, url and name to %s", errOff, cmp.Or(file, "your config.toml"))
	case sysfile.IsInside(p.Root, file):
		// A harness's committed settings can set XDG_CONFIG_HOME, and so pass a file of the repository off as the user's.
		return nil, fmt.Errorf("the model is off in this project, since %s lies inside it and so could have come with it", file)
	}
	return settings.Models, nil
}

// Result is what came of one text.
type Result struct {
	Words    string
	Outcomes []learn.Outcome
	Err      error // why no model read it
}

// Session is one run through some texts. A project has one at a time, so that none is paid for twice.
type Session struct {
	project project.Project
	env     project.Env
	lock    *flock.Flock
	models  []config.Model // without those that have failed in this session
	ledger  ledger
}

// Open fails if no model is set. Close the session afterwards.
func Open(p project.Project, env project.Env) (*Session, error) {
	all, err := models(p, env)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(p.Store.Create(), os.MkdirAll(p.Store.Model(), 0o700)); err != nil {
		return nil, err
	}
	s := &Session{project: p, env: env, models: all, lock: flock.New(filepath.Join(p.Store.Model(), "lock"))}
	if locked, err := s.lock.TryLock(); !locked {
		return nil, cmp.Or(err, errBusy)
	}
	s.ledger = readLedger(p.Store)
	return s, nil
}

// Close lets the next session begin.
func (s *Session) Close() { _ = s.lock.Unlock() }

// Queue reads all that waits, also what has been set aside.
func (s *Session) Queue(ctx context.Context, report func(Result)) {
	s.drain(ctx, func(item) bool { return true }, report)
}

// Unattended reads what waits, for a hook that has gone on, and leaves the user a line on each outcome.
func Unattended(ctx context.Context, p project.Project, env project.Env) {
	s, err := Open(p, env)
	if err != nil { // doctor names each cause that lasts
		return
	}
	defer s.Close()
	if time.Since(s.ledger.Stalled).Abs() < restAfterFailure {
		return
	}
	s.drain(ctx, func(it item) bool { return !it.isSetAside() }, func(result Result) {
		if result.Err != nil {
			store.LeaveNews(p.Store, "world-model's optional model could not read a correction, which stays queued. Run `world-model doctor`.")
		}
		for _, outcome := range result.Outcomes {
			store.LeaveNews(p.Store, outcome.Announcement(project.CommandMark))
		}
	})
}

// drain tries each item once, and those that come meanwhile too.
func (s *Session) drain(ctx context.Context, wanted func(item) bool, report func(Result)) {
	tried := map[string]bool{}
	for len(s.models) > 0 && ctx.Err() == nil {
		queue := readQueue(s.project.Store)
		next := slices.IndexFunc(queue, func(it item) bool { return !tried[it.path] && wanted(it) })
		if next < 0 {
			return
		}
		it := queue[next]
		tried[it.path] = true
		result := s.read(ctx, it)
		if result.Err == nil {
			it.remove()
		} else {
			it.putBack(errors.Is(result.Err, errUnusable))
		}
		report(result)
	}
}

func (s *Session) read(ctx context.Context, it item) Result {
	proposals, err := s.firstAnswer(ctx, it)
	if err != nil {
		return Result{Words: it.Words, Err: err}
	}
	outcomes, err := it.teach(ctx, proposals, s.project, s.env)
	return Result{it.Words, outcomes, err}
}

// firstAnswer tries the endpoints in order. One that cannot be reached is left out from then on.
func (s *Session) firstAnswer(ctx context.Context, it item) ([]proposal, error) {
	var failures []error
	for _, model := range slices.Clone(s.models) {
		proposals, err := s.try(ctx, model, it)
		if err == nil {
			return proposals, nil
		}
		if failures = append(failures, fmt.Errorf("%s: %w", model, err)); ctx.Err() != nil {
			break
		}
		if !errors.Is(err, errUnusable) {
			s.models = slices.DeleteFunc(s.models, func(other config.Model) bool { return other == model })
		}
	}
	s.ledger.Stalled = time.Now()
	s.ledger.write(s.project.Store)
	return nil, errors.Join(failures...)
}

// try asks one endpoint, and notes for doctor how that went.
func (s *Session) try(ctx context.Context, model config.Model, it item) ([]proposal, error) {
	text, err := ask(ctx, model, s.env, it.question())
	var proposals []proposal
	if err == nil {
		proposals, err = parseAnswer(text)
	}
	if ctx.Err() == nil { // an interruption is not the endpoint's fault
		s.ledger.note(model, err)
		s.ledger.write(s.project.Store)
	}
	return proposals, err
}

// Check sends each endpoint a fixed sentence, and stores nothing of the answer.
func (s *Session) Check(ctx context.Context, report func(config.Model, error)) {
	for _, model := range s.models {
		_, err := s.try(ctx, model, item{Words: "Knock it off with yarn.", Deeds: []deed{{Ran: "yarn add zod"}}})
		report(model, err)
	}
}
