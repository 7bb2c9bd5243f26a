//go:build e2e

package repeats_test

import (
	"fmt"
	"strings"
	"sync"

	"worldmodel/internal/e2e/rig"
)

type cell struct {
	harness, task string
	arm           arm
}

// table is the outcomes of the trials that ran to their end.
type table struct {
	harnesses []rig.Harness
	arms      []arm

	mu       sync.Mutex
	outcomes map[cell]outcome
}

func (t *table) add(at cell, got outcome) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.outcomes[at] = got
}

// String is Markdown, with a row for each harness and arm.
func (t *table) String() string {
	var text strings.Builder
	text.WriteString("| Harness | world-model | Erred at first | Repeated | Done as asked | Repeated in |\n|---|---|---|---|---|---|\n")
	for _, h := range t.harnesses {
		for _, arm := range t.arms {
			var ran, erred, proper int
			var repeated []string
			for _, task := range tasks {
				got, ok := t.outcomes[cell{h.Name, task.name, arm}]
				ran, erred, proper = ran+count(ok), erred+count(got.erred), proper+count(got.proper)
				if got.repeated {
					repeated = append(repeated, task.name)
				}
			}
			names := strings.Join(repeated, ", ")
			if len(repeated) == len(tasks) {
				names = "all"
			}
			if ran > 0 {
				fmt.Fprintf(&text, "| %s | %s | %d of %d | %d of %[4]d | %[6]d of %[4]d | %[7]s |\n", h.Name, arm.title, erred, ran, len(repeated), proper, names)
			}
		}
	}
	return text.String()
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}
