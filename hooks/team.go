package hooks

import "time"

// exchange comes before the rules are opened, since a teammate may have changed them. No tool event calls it.
func (r *run) exchange(args ...string) {
	began := time.Now()
	r.Core.Exchange(r.home.Project, args...)
	r.waited += time.Since(began)
}

// shareLearning sends what a prompt has taught, which would otherwise wait for the turn's end.
func (r *run) shareLearning() {
	if r.learned {
		r.exchange()
	}
}
