package report

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"worldmodel/internal/anchor"
	"worldmodel/internal/memory"
	"worldmodel/internal/moment"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
)

// Recent is the newest of the current memories.
type Recent struct {
	Memories []memory.Memory
	Total    int // that pass the filter
	Filtered bool
	Stale    map[string]string // why, by id
}

// GatherRecent reads up to limit memories that pass a filter.
func GatherRecent(ctx context.Context, p project.Project, filter memory.Filter, limit int) (recent Recent, err error) {
	recent.Filtered = !filter.IsZero()
	err = store.Read(ctx, p.Store, func(r *store.Reader) (err error) {
		recent.Memories, recent.Total, err = r.Filtered(filter, limit)
		return err
	})
	tree := anchor.In(p.Root)
	recent.Stale = map[string]string{}
	for _, m := range recent.Memories {
		if why := tree.Stale(m.Anchors); why != "" {
			recent.Stale[m.ID] = why
		}
	}
	return recent, err
}

// String has a line for each memory, with no line end after the last.
func (r Recent) String() string {
	if r.Total == 0 && r.Filtered {
		return "No current memory passes that filter."
	} else if r.Total == 0 {
		return "Nothing is remembered yet. `world-model remember TEXT` adds a memory."
	}
	var lines []string
	for _, m := range r.Memories {
		lines = append(lines, fmt.Sprintf("%-8s  %s  %s", terminal.Line(m.ID), moment.Minute(m.At), m.Line(memory.MaxRecord)+Labels(m)))
		if why := r.Stale[m.ID]; why != "" {
			lines[len(lines)-1] += "  [stale: " + why + "]"
		}
	}
	if more := r.Total - len(r.Memories); more > 0 {
		lines = append(lines, fmt.Sprintf("%d more; `world-model recent --limit %d` lists all.", more, r.Total))
	}
	return strings.Join(lines, "\n")
}

// MarshalJSON gives each memory the form that it has in an export.
func (r Recent) MarshalJSON() ([]byte, error) {
	lines := make([]string, len(r.Memories))
	for i, m := range r.Memories {
		line, err := m.Export()
		if err != nil {
			return nil, err
		}
		lines[i] = string(line)
	}
	answer := fmt.Appendf(nil, `{"memories":[%s],"total":%d`, strings.Join(lines, ","), r.Total)
	if len(r.Stale) == 0 {
		return append(answer, '}'), nil
	}
	stale, err := json.Marshal(r.Stale)
	return fmt.Appendf(answer, `,"stale":%s}`, stale), err
}

// Labels follows a memory's line in a list with what sets it apart from a plain fact, if anything does.
func Labels(m memory.Memory) string {
	var labels []string
	if m.Kind != memory.Fact {
		labels = append(labels, string(m.Kind))
	}
	if m.Pinned {
		labels = append(labels, "pinned")
	}
	if m.IsAgenda() && !m.Due.IsZero() {
		labels = append(labels, "due "+moment.Minute(m.Due))
	}
	for _, tag := range m.Tags {
		labels = append(labels, "#"+terminal.Line(tag))
	}
	if len(labels) == 0 {
		return ""
	}
	return "  [" + strings.Join(labels, ", ") + "]"
}
