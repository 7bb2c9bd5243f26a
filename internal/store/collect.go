package store

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/tidwall/gjson"

	"worldmodel/internal/keys"
	"worldmodel/internal/usage"
	"worldmodel/kv"
)

const (
	keptCompactions = 1_000
	// A conversation's tallies are folded into those of their days once it has been quiet for so long.
	talliesKeptFor = 90 * 24 * time.Hour
	// routineRows is how many rows of each kind maintenance drops, all in one transaction.
	routineRows = 1_000
)

// Collected counts the rows that were dropped, or would be. No memory, rule or entry of the ledger is ever among them.
type Collected struct {
	Tallies     int `json:"tallies"` // whose counts are kept by day
	Compactions int `json:"audit_rows"`
	Awaited     int `json:"awaited_calls"`
}

// PlanCollection says what Collect would drop, and how many bytes of keys and values would be left.
func (r *Reader) PlanCollection(now time.Time) (result Collected, left int64, err error) {
	result, layer, err := r.collected(now, math.MaxInt)
	if err != nil {
		return result, 0, err
	}
	err = layer.View(context.Background(), func(tx kv.Reader) error {
		return tx.Scan(kv.Range{}, func(key string, value []byte) (bool, error) {
			left += int64(len(key) + len(value))
			return true, nil
		})
	})
	return result, left, err
}

// Collect drops the rows that are past their bounds, and rewrites the database to give back the room of all dead values.
func (w *Writer) Collect() (Collected, error) {
	if err := errors.Join(w.drain(context.Background()), w.UpdateIndex()); err != nil {
		return Collected{}, err
	}
	result, layer, err := w.collected(w.now(), math.MaxInt)
	if err != nil {
		return result, err
	}
	return result, w.engine.Rewrite(layer, func() error { return nil })
}

// collectSome is the part of Collect that is cheap.
func (w *Writer) collectSome() error {
	_, layer, err := w.collected(w.now(), routineRows)
	if err != nil {
		return err
	}
	err = w.update(layer.applyTo)
	if errors.Is(err, kv.ErrTooLarge) { // it waits for gc
		return nil
	}
	return err
}

// collected works on an overlay, which can be written during a scan.
func (r *Reader) collected(now time.Time, most int) (result Collected, layer *overlay, err error) {
	layer = &overlay{r.db, map[string][]byte{}}
	err = layer.Update(context.Background(), func(tx kv.Writer) error {
		return errors.Join(result.foldTallies(tx, now.Add(-talliesKeptFor), most), result.dropCompactions(tx, most), result.dropAwaited(tx, most))
	})
	return result, layer, err
}

func (c *Collected) foldTallies(tx kv.Writer, quietSince time.Time, most int) error {
	rows, tallies, isRecent := map[string][]string{}, map[string][]usage.Tally{}, map[string]bool{}
	err := tx.Scan(kv.Range{Prefix: keys.Usage}, func(key string, data []byte) (bool, error) {
		var tally usage.Tally
		err := decodeJSON(key, data, &tally)
		if of := tally.Conversation; tally.From.After(quietSince) {
			isRecent[of] = true
		} else if !tally.IsFolded() {
			rows[of], tallies[of] = append(rows[of], key), append(tallies[of], tally)
		}
		return true, err
	})
	for conversation, own := range tallies {
		if err != nil || isRecent[conversation] || len(own) > most-c.Tallies {
			continue
		}
		c.Tallies += len(own)
		for _, key := range rows[conversation] {
			err = errors.Join(err, tx.Delete(key))
		}
		for _, part := range usage.Fold(own) {
			key, day := keys.Usage+keys.Time(part.From), usage.Tally{From: part.From}
			err = errors.Join(err, getJSON(tx, key, &day))
			day.Add(part)
			err = errors.Join(err, setJSON(tx, key, day))
		}
	}
	return err
}

func (c *Collected) dropCompactions(tx kv.Writer, most int) error {
	seen := 0
	return tx.Scan(kv.Range{Prefix: keys.Compaction, Reverse: true}, func(key string, _ []byte) (bool, error) {
		if seen++; seen <= keptCompactions {
			return true, nil
		}
		c.Compactions++
		return c.Compactions < most, errors.Join(tx.Delete(key), tx.Delete(keys.CompactionByID+key[len(key)-keys.HashSize:]))
	})
}

// dropAwaited takes a call for refused once the verdict that asked about it is no longer kept.
func (c *Collected) dropAwaited(tx kv.Writer, most int) error {
	asked := map[string]bool{}
	if err := tx.Scan(kv.Range{Prefix: keys.Verdict}, func(_ string, verdict []byte) (bool, error) {
		asked[keys.Awaited+keys.Hash(gjson.GetBytes(verdict, "awaits").Str)] = true
		return true, nil
	}); err != nil {
		return err
	}
	return tx.Scan(kv.Range{Prefix: keys.Awaited}, func(key string, _ []byte) (bool, error) {
		if asked[key] {
			return true, nil
		}
		c.Awaited++
		return c.Awaited < most, tx.Delete(key)
	})
}
