// Package contract tests that an engine keeps the promises of kv.DB.
package contract

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"worldmodel/kv"
)

// Run tests an engine. Each call of fresh makes an empty store, and returns the function that opens it.
func Run(t *testing.T, fresh func(t *testing.T) (open func() kv.DB)) {
	for name, test := range map[string]func(*suite){
		"it acts as a sorted map across reopenings": (*suite).actsAsASortedMap,
		"a failed update changes nothing":           (*suite).rollsBack,
		"updates do not overlap":                    (*suite).serializesUpdates,
		"a view does not see later updates":         (*suite).isolatesViews,
		"a scan starts where told":                  (*suite).startsScans,
		"a scan stops when told":                    (*suite).stopsScans,
		"it takes all that the limits allow":        (*suite).keepsLimits,
		"an ended context runs nothing":             (*suite).heedsTheContext,
	} {
		t.Run(name, func(t *testing.T) {
			s := &suite{T: t, open: fresh(t)}
			s.db = s.open()
			test(s)
			s.must(errors.Join(s.db.Close(), s.db.Close()))
		})
	}
}

type suite struct {
	*testing.T
	open func() kv.DB
	db   kv.DB
}

func (s *suite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *suite) set(key, value string) error {
	return s.db.Update(s.Context(), func(tx kv.Writer) error { return tx.Set(key, []byte(value)) })
}

func (s *suite) expect(want map[string]string) {
	s.Helper()
	s.must(s.db.View(s.Context(), func(tx kv.Reader) error { return compare(tx, "", want) }))
}

func compare(tx kv.Reader, prefix string, model map[string]string) error {
	want := slices.DeleteFunc(slices.Sorted(maps.Keys(model)), func(key string) bool { return !strings.HasPrefix(key, prefix) })
	for _, reverse := range []bool{false, true} {
		var got []string
		err := tx.Scan(kv.Range{Prefix: prefix, Reverse: reverse}, func(key string, value []byte) (bool, error) {
			again, err := tx.Get(key)
			if got = append(got, key); err == nil && (string(value) != model[key] || !bytes.Equal(again, value)) {
				err = fmt.Errorf("%q is %.40q in a scan and %.40q alone, want %.40q", key, value, again, model[key])
			}
			return true, err
		})
		if err != nil || !slices.Equal(got, want) {
			return errors.Join(err, fmt.Errorf("under %q: got %.40q, want %.40q", prefix, got, want))
		}
		slices.Reverse(want)
	}
	if _, present := model[prefix]; !present {
		if _, err := tx.Get(prefix); !errors.Is(err, kv.ErrNotFound) {
			return errors.Join(err, fmt.Errorf("%q should not be found", prefix))
		}
	}
	return nil
}

func (s *suite) actsAsASortedMap() {
	dice, model := rand.New(rand.NewPCG(1, 2)), map[string]string{}
	word := func() (word string) {
		for range dice.IntN(4) {
			word += []string{"\x00", "a", "b", "\xff"}[dice.IntN(4)]
		}
		return word
	}
	for round := range 60 {
		s.must(s.db.Update(s.Context(), func(tx kv.Writer) error {
			for range 5 {
				key, gone := word(), word()
				model[key] = word()
				s.must(errors.Join(tx.Set(key, []byte(model[key])), tx.Delete(gone)))
				delete(model, gone)
			}
			return compare(tx, word(), model)
		}))
		if round%15 == 0 {
			s.must(s.db.Close())
			s.db = s.open()
		}
		s.expect(model)
	}
}

func (s *suite) rollsBack() {
	s.must(s.set("kept", "1"))
	refusal := errors.New("no")
	err := s.db.Update(s.Context(), func(tx kv.Writer) error { return errors.Join(tx.Set("new", nil), tx.Delete("kept"), refusal) })
	if !errors.Is(err, refusal) {
		s.Errorf("got %v, want the function's own error", err)
	}
	s.expect(map[string]string{"kept": "1"})
}

func (s *suite) serializesUpdates() {
	const writers = 20
	s.must(s.set("n", "0"))
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			if err := s.db.Update(s.Context(), func(tx kv.Writer) error {
				value, err := tx.Get("n")
				n, _ := strconv.Atoi(string(value))
				return errors.Join(err, tx.Set("n", []byte(strconv.Itoa(n+1))))
			}); err != nil {
				s.Error(err)
			}
		})
	}
	group.Wait()
	s.expect(map[string]string{"n": strconv.Itoa(writers)})
}

func (s *suite) isolatesViews() {
	s.must(s.set("k", "old"))
	s.must(s.db.View(s.Context(), func(tx kv.Reader) error {
		before, done := compare(tx, "", map[string]string{"k": "old"}), make(chan error)
		go func() { done <- s.set("k", "new") }()
		return errors.Join(before, <-done, compare(tx, "", map[string]string{"k": "old"}))
	}))
}

func (s *suite) startsScans() {
	s.must(errors.Join(s.set("a", ""), s.set("b1", ""), s.set("b3", ""), s.set("b5", ""), s.set("c", "")))
	for from, want := range map[string]string{"a": "b1b3b5|", "b": "b1b3b5|", "b3": "b3b5|b3b1", "b4": "b5|b3b1", "b6": "|b5b3b1", "d": "|b5b3b1"} {
		var got [2]string
		for i, reverse := range []bool{false, true} {
			s.must(s.db.View(s.Context(), func(tx kv.Reader) error {
				return tx.Scan(kv.Range{Prefix: "b", From: from, Reverse: reverse}, func(key string, _ []byte) (bool, error) {
					got[i] += key
					return true, nil
				})
			}))
		}
		if got[0]+"|"+got[1] != want {
			s.Errorf("from %s: got %q, want %s", from, got, want)
		}
	}
}

func (s *suite) stopsScans() {
	s.must(errors.Join(s.set("a", ""), s.set("b", "")))
	for _, refusal := range []error{nil, errors.New("no")} {
		visits := 0
		err := s.db.View(s.Context(), func(tx kv.Reader) error {
			return tx.Scan(kv.Range{}, func(string, []byte) (bool, error) {
				visits++
				return refusal != nil, refusal
			})
		})
		if visits != 1 || !errors.Is(err, refusal) {
			s.Errorf("%d visits and %v, want 1 and %v", visits, err, refusal)
		}
	}
}

func (s *suite) keepsLimits() {
	model := map[string]string{}
	for n := range kv.MaxWrites {
		model[fmt.Sprintf("%08d", n)] = strings.Repeat("v", kv.MaxWriteBytes/kv.MaxWrites-8)
	}
	s.must(s.db.Update(s.Context(), func(tx kv.Writer) (err error) {
		for key, value := range model {
			err = errors.Join(err, tx.Set(key, []byte(value)))
		}
		return err
	}))
	key, value := strings.Repeat("\xff", kv.MaxKey), strings.Repeat("v", kv.MaxValue)
	s.must(s.set(key, value))
	if !errors.Is(s.set(key+"k", ""), kv.ErrTooLarge) || !errors.Is(s.set("k", value+"v"), kv.ErrTooLarge) {
		s.Error("a key or a value past its limit was not refused")
	}
	model[key] = value
	s.expect(model)
}

func (s *suite) heedsTheContext() {
	ctx, cancel := context.WithCancel(s.Context())
	cancel()
	if !errors.Is(s.db.Update(ctx, func(tx kv.Writer) error { return tx.Set("k", nil) }), context.Canceled) ||
		!errors.Is(s.db.View(ctx, func(kv.Reader) error { return nil }), context.Canceled) {
		s.Error("a transaction ran after its context had ended")
	}
	s.expect(nil)
}
