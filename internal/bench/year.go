//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"worldmodel/internal/backup"
	"worldmodel/internal/project"
)

const (
	oneDay = 24 * time.Hour

	yearRules    = 200
	yearMemories = 200 // with which the year begins
)

// yearSize is how much happens in the simulated year.
type yearSize struct{ days, conversations, calls int }

// stage is the store as it was at the end of a day.
type stage struct {
	day              int
	folder           string
	events, memories int64
	parts            map[string]room
	floor            result
	results          []result
}

func benchYear(out io.Writer, o options) (err error) {
	size := o.year
	if o.empty == "" {
		return errors.New("-empty is not set; use `make bench`")
	}
	if size.days < 1 || size.conversations < size.days || size.calls < size.conversations*hookedCalls || o.rounds < 1 {
		return fmt.Errorf("give at least 1 day, 1 conversation a day, %d events a conversation and 1 round", hookedCalls)
	}
	scratch, err := os.MkdirTemp("", "world-model-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	w, err := newWorkload(scratch, o)
	if err != nil {
		return err
	}
	l, err := newLife(w, size)
	if err != nil {
		return err
	}

	began := time.Now()
	var stages []*stage
	for day := 1; day <= size.days; day++ {
		if err := l.liveDay(day); err != nil {
			return fmt.Errorf("day %d: %w", day, err)
		}
		if slices.Contains([]int{1, size.days / 12, size.days / 4, size.days / 2, size.days * 3 / 4, size.days}, day) {
			s, err := l.keepStage(day)
			if err != nil {
				return fmt.Errorf("day %d: %w", day, err)
			}
			stages = append(stages, s)
			fmt.Fprintf(os.Stderr, "day %d of the year, after %.0f s: %v\n", day, time.Since(began).Seconds(), s.total())
		}
	}
	summary, err := l.account(time.Since(began))
	if err != nil {
		return err
	}
	if err := w.measureStages(l.store, stages, (o.rounds+3)/4); err != nil {
		return err
	}
	return reportYear(out, summary, stages)
}

// keepStage copies the store, so that measuring it later adds nothing to the year.
func (l *life) keepStage(day int) (*stage, error) {
	s := &stage{day: day, folder: filepath.Join(l.scratch, fmt.Sprint("day", day))}
	parts, err := roomOf(l.store)
	if err != nil {
		return nil, err
	}
	if err := copyAged(string(l.store), s.folder, time.Since(l.endOf(day))); err != nil {
		return nil, err
	}
	status, err := l.output(l.cli, "status", "--json")
	s.parts, s.events, s.memories = parts, gjson.GetBytes(status, "events").Int(), gjson.GetBytes(status, "memories").Int()
	return s, err
}

func (w *workload) yearEvents() []event {
	wanted := []string{"shell command", "allowed write", "prompt", "session start", "end of turn"}
	return slices.DeleteFunc(w.events(), func(e event) bool { return !slices.Contains(wanted, e.name) })
}

// measureStages puts each stage in the store's place in turn, round after round, so that a change in the machine's load
// touches all of them alike.
func (w *workload) measureStages(store project.Store, stages []*stage, rounds int) error {
	if err := errors.Join(os.RemoveAll(string(backup.ShelfOf(store))), os.RemoveAll(string(store))); err != nil {
		return err
	}
	for _, s := range stages {
		s.floor.event = event{name: "empty Go program", want: noDecision, fields: func() object { return nil }}
		for _, e := range w.yearEvents() {
			s.results = append(s.results, result{event: e})
		}
	}
	const warmUps = 2 // in which the copy's rules are compiled and its database is checked
	for round := -warmUps; round < rounds; round++ {
		for _, s := range stages {
			if err := os.Rename(s.folder, string(store)); err != nil {
				return err
			}
			if round == 0 {
				_ = os.Remove(store.Faults()) // those of the year, if there were any
			}
			if err := errors.Join(w.measureStage(s, round >= 0), os.Rename(string(store), s.folder)); err != nil {
				return fmt.Errorf("the store of day %d: %w", s.day, err)
			}
		}
	}
	return nil
}

func (w *workload) measureStage(s *stage, counts bool) error {
	for i := range s.results {
		// The first call takes the cost of the exit of whatever ran before.
		if _, err := w.time(w.hook, s.results[0].event); err != nil {
			return err
		}
		if !counts {
			if _, err := w.time(w.hook, s.results[i].event); err != nil {
				return err
			}
		} else if err := errors.Join(s.floor.addTime(w, w.empty), s.results[i].addTime(w, w.hook), w.checkNoFaults()); err != nil {
			return err
		}
	}
	return nil
}
