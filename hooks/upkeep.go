package hooks

import (
	"errors"
	"time"

	"worldmodel/internal/brief"
	"worldmodel/internal/conversation"
	"worldmodel/internal/handover"
	"worldmodel/internal/harness"
	"worldmodel/internal/sysfile"
)

const (
	syncWait     = 1500 * time.Millisecond
	maintainWait = 4 * time.Second
	// Codex gives the hook at a conversation's end three seconds.
	lastWait = 2500 * time.Millisecond
	// Each drain leaves a table in the store, so a turn's few events wait for more.
	worthDraining = 32 << 10
)

// sync has the store publish a snapshot that a crash kept from it and take in what waits, and shows early whether it is sound.
func (r *run) sync() {
	if store := r.home.Store; !r.synced && store != "" && (store.HasDatabase() && !store.IsSealed() || r.home.HasPending(r.Env)) {
		r.synced = true
		if !r.upgradesMeanwhile() {
			r.serve(handover.Sync, syncWait)
		}
	}
}

// upgradesMeanwhile leaves a large store of an earlier release to a child that no deadline kills. Its snapshot serves until then.
func (r *run) upgradesMeanwhile() bool {
	const large = 1000
	old, err := brief.ReadDigest(r.home.Store)
	return err == nil && old.Format < brief.DigestFormat && old.Total > large && r.Core.Start(r.home.dir, handover.Service, handover.Upgrade) == nil
}

// tidy runs while no prompt or tool call waits.
func (r *run) tidy() {
	if r.isIdleOutsideProjects() {
		return
	}
	r.rest()
	least, wait := int64(worthDraining), maintainWait
	if r.Event.Kind == harness.End {
		least, wait = 1, lastWait-r.waited
		if store := r.workingStore(r.home); store != "" {
			r.conversation("").DropSteps()
			conversation.Prune(store, r.Now)
		}
	}
	if r.home.Store != "" && (sysfile.FolderSize(r.home.Store.Spool()) >= least || r.home.HasPending(r.Env)) {
		r.serve(handover.Maintain, wait)
	}
}

func (r *run) serve(service string, within time.Duration) {
	_, err := r.child(within, r.home.dir, handover.Service, service)
	if errors.Is(err, handover.ErrTooSlow) {
		err = errors.New("it is busy or slow")
	}
	if err != nil {
		r.storeTrouble(err)
	}
}
