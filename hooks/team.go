package hooks

import "time"

// exchange comes before the rules are opened, since a teammate may have changed them. No tool event calls it.
func (r *run) exchange(args ...string) {
	began := time.Now()
	r.Core.Exchange(r.home.Project, args...)
	r.waited += time.Since(began)
}
