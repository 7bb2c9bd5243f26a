package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"worldmodel/internal/moment"
	"worldmodel/internal/orders"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
)

// Held is a paragraph on a memory that waits for review, with nothing cut short or left invisible, or a line on its fate.
func Held(d store.Decided) string {
	const shown = 200
	m := d.Memory
	plain := func(text string) string { return terminal.Line(orders.Reveal(text)) }
	switch {
	case !m.IsCurrent():
		return fmt.Sprintf("Rejected memory %s.\n", plain(m.ID))
	case m.IsLive() && len(d.Superseded) > 0:
		return fmt.Sprintf("Accepted memory %s, in place of %s: %s\n", plain(m.ID), plain(strings.Join(d.Superseded, ", ")), plain(m.Line(shown)))
	case m.IsLive():
		return fmt.Sprintf("Accepted memory %s: %s\n", plain(m.ID), plain(m.Line(shown)))
	}
	text := fmt.Sprintf("%s  held %s, from %s, %s\n  Held because %s. It is quoted here as data:\n  text: %s\n",
		plain(m.ID), m.Kind, plain(m.AssertedBy), moment.Minute(m.RecordedAt), plain(m.HeldBecause), plain(m.Text))
	line, _ := m.Export() // it was stored, so it can be written
	gjson.ParseBytes(line).ForEach(func(name, value gjson.Result) bool {
		if !slices.Contains([]string{"id", "text", "kind", "at", "recorded_at", "asserted_by", "held_because"}, name.Str) {
			text += "  " + plain(name.Str) + ": " + plain(value.String()) + "\n"
		}
		return true
	})
	return text
}
