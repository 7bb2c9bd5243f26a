package doctor

import (
	"fmt"
	"time"

	"worldmodel/internal/consult"
)

// checkModel says nothing to a user who has set none.
func checkModel(health consult.Health) (checks []Check) {
	const area = "model"
	if health.Barred != nil {
		checks = append(checks, Check{area, Note, health.Barred.Error(), ""})
	}
	for _, e := range health.Endpoints {
		switch when := e.Last.At.Local().Format(time.DateTime); {
		case e.Unready != nil:
			checks = append(checks, Check{area, Fault, fmt.Sprintf("%s: %v", e.Model, e.Unready), ""})
		case e.Last.Error != "":
			checks = append(checks, Check{area, Fault, fmt.Sprintf("%s failed at %s: %s", e.Model, when, e.Last.Error), "Mend that, then run `world-model consult --check`."})
		case e.Last.At.IsZero():
			checks = append(checks, Check{area, Note, fmt.Sprintf("%s has not been asked yet", e.Model), "Try it: world-model consult --check"})
		default:
			checks = append(checks, Check{area, OK, fmt.Sprintf("%s last answered at %s", e.Model, when), ""})
		}
	}
	if health.Waiting == 0 && !health.IsFull {
		return checks
	}
	queue := Check{area, Note, fmt.Sprintf("corrections that wait for a model: %d", health.Waiting), "Run `world-model consult` to have them read, or add --clear to drop them."}
	if health.SetAside > 0 {
		queue.Text += fmt.Sprintf(", of which %d got no usable answer and are no longer sent unasked", health.SetAside)
	}
	if health.IsFull {
		queue.Status, queue.Text = Fault, queue.Text+"; the queue is full, and takes no more"
	}
	return append(checks, queue)
}
