package views

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"worldmodel/internal/console"
	"worldmodel/internal/learn"
)

// review is the state of the screen on which a Queue is decided.
type review struct {
	*Queue
	screen  *console.Screen
	at      int
	decided []int // the items that u takes back, the last first
	notice  console.Line

	// Of the current item's detail: the first line shown, how many fit, and whether its last has been on the screen.
	top, page int
	sawEnd    bool
}

// Review lets the user decide on a queue that is not empty, until q or the end of ctx. Each decision is stored at once.
func Review(ctx context.Context, screen *console.Screen, q *Queue) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	v := &review{Queue: q, screen: screen}
	var replayed chan func() // nil unless a replay is under way
	for {
		if it := &v.items[v.at]; replayed == nil && it.rule != nil && it.replay == "" {
			replayed = v.startReplay(ctx, it)
		}
		if err := v.draw(); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case show := <-replayed:
			show()
			replayed = nil
		case key := <-screen.Keys:
			if key == "q" || key == "Q" || ctx.Err() != nil {
				return nil
			}
			v.press(ctx, key)
		}
	}
}

// startReplay runs git beside the keys. What it delivers puts the result into the item.
func (v *review) startReplay(ctx context.Context, it *item) chan func() {
	done, rule := make(chan func(), 1), it.rule
	go func() {
		text := v.replay(ctx, *rule)
		done <- func() {
			if it.rule == rule {
				it.replay = text
			}
		}
	}()
	return done
}

func (v *review) press(ctx context.Context, key console.Key) {
	if key != console.Resized {
		v.notice = console.Line{}
	}
	switch key {
	case "a":
		v.settle(ctx, accepted)
	case "r":
		v.settle(ctx, rejected)
	case "u":
		v.takeBack(ctx)
	case "s":
		v.moveOn()
	case "j", console.Down, console.Right:
		v.moveTo(min(v.at+1, len(v.items)-1))
	case "k", console.Up, console.Left:
		v.moveTo(max(v.at-1, 0))
	case " ", console.PageDown:
		v.top += v.page
	case "b", console.PageUp:
		v.top -= v.page
	}
}

func (v *review) moveTo(i int) { v.at, v.top, v.sawEnd = i, 0, false }

// moveOn goes to the next item that waits, and from the last to the first.
func (v *review) moveOn() {
	for step := 1; step <= len(v.items); step++ {
		if i := (v.at + step) % len(v.items); v.items[i].decision == undecided {
			v.moveTo(i)
			return
		}
	}
	v.notice.Text = strings.TrimSpace(v.notice.Text + " Nothing else waits.")
}

func (v *review) settle(ctx context.Context, to decision) {
	it := &v.items[v.at]
	switch {
	case it.decision != undecided:
		v.notice = console.Line{Tone: console.Notice, Text: fmt.Sprintf("%s is already %s.", it.id, it.decision)}
		return
	case to == accepted && it.rule == nil && !v.sawEnd: // an order may hide at the end of a long text
		v.top += v.page
		v.notice = console.Line{Tone: console.Notice, Text: "Read it to its end before you accept it."}
		return
	}
	err := v.decide(ctx, it, to)
	if it.decision == to {
		v.decided = append(v.decided, v.at)
		v.notice = console.Line{Tone: console.Good, Text: fmt.Sprintf("%s is %s.", it.id, to)}
		v.moveOn()
	} else if errors.Is(err, learn.ErrChanged) {
		v.moveTo(v.at)
	}
	v.report(err)
}

func (v *review) takeBack(ctx context.Context) {
	if len(v.decided) == 0 {
		v.notice = console.Line{Tone: console.Notice, Text: "There is no decision to undo."}
		return
	}
	last := len(v.decided) - 1
	v.moveTo(v.decided[last])
	v.decided = v.decided[:last]
	v.notice = console.Line{Tone: console.Good, Text: v.items[v.at].id + " waits again."}
	v.report(v.undo(ctx, &v.items[v.at]))
}

func (v *review) report(err error) {
	if err != nil {
		v.notice = console.Line{Tone: console.Bad, Text: err.Error()}
	}
}

func (v *review) draw() error {
	columns, rows := v.screen.Size()
	footer := v.footer(columns)
	body := v.list(min(len(v.items), (rows-len(footer))/4))
	detail := console.Wrap(v.items[v.at].text(), columns)
	if v.page = rows - len(footer) - len(body); v.page < 1 {
		return v.screen.Draw(nil, []console.Line{{Text: "The window is too small. q quit"}})
	}
	v.top = max(0, min(v.top, len(detail)-v.page))
	end := min(v.top+v.page, len(detail))
	for _, line := range detail[v.top:end] {
		body = append(body, console.Line{Text: line})
	}
	if v.sawEnd = v.sawEnd || end == len(detail); end < len(detail) {
		footer[0] = console.Line{Tone: console.Notice, Text: fmt.Sprintf("-- %d more lines: space, and b for back --", len(detail)-end)}
	}
	return v.screen.Draw(body, footer)
}

// footer begins with an empty line.
func (v *review) footer(columns int) []console.Line {
	const mostNotice = 3
	lines, notice := []console.Line{{}}, console.Wrap(v.notice.Text, columns)
	for _, text := range notice[:min(len(notice), mostNotice)] {
		lines = append(lines, console.Line{Tone: v.notice.Tone, Text: text})
	}
	for _, text := range console.Wrap("a accept  r reject  s skip  u undo  j/k move  q quit", columns) {
		lines = append(lines, console.Line{Tone: console.Strong, Text: text})
	}
	return lines
}

// list is the heading, and some rows around the current item.
func (v *review) list(rows int) []console.Line {
	left := len(slices.DeleteFunc(slices.Clone(v.items), func(it item) bool { return it.decision != undecided }))
	lines := []console.Line{{Tone: console.Strong, Text: fmt.Sprintf("Review: %d of %d, %d waiting", v.at+1, len(v.items), left)}}
	rows = max(rows, 0)
	first := max(0, min(v.at-rows/2, len(v.items)-rows))
	for i, it := range v.items[first : first+rows] {
		mark, tone, state := " ", console.Plain, "memory"
		if it.decision != undecided {
			tone, state = console.Faint, string(it.decision)
		} else if it.rule != nil {
			state = "rule"
		}
		if first+i == v.at {
			mark, tone = ">", console.Strong
		}
		lines = append(lines, console.Line{Tone: tone, Text: fmt.Sprintf("%s %-8s  %s", mark, state, it.title)})
	}
	return append(lines, console.Line{})
}

func (it item) text() string {
	switch {
	case it.rule == nil:
		return strings.TrimSuffix(it.detail, "\n")
	case it.replay == "":
		return it.detail + "\nBacktest: running..."
	}
	return it.detail + "\nBacktest: " + it.replay
}
