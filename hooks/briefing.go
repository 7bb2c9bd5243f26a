package hooks

import (
	"errors"
	"io/fs"

	"worldmodel/internal/brief"
	"worldmodel/internal/conversation"
	"worldmodel/internal/fingerprint"
	"worldmodel/internal/harness"
	"worldmodel/internal/journal"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/thread"
)

// roomForNotices stays free under a harness's cap, past which it cuts or drops the text.
const roomForNotices = 1000

// start briefs a new context, and a resumed one on what is new since.
func (r *run) start() {
	if r.isIdleOutsideProjects() {
		return
	}
	if r.Event.Agent == "" {
		r.sync()
	}
	r.refreshBaseline(baselineAtStart)
	r.deliverWhatIsDue()
	material, last := r.material(), r.lastConversation()
	var arrival conversation.Arrival
	r.update(func(state *conversation.State) {
		if arrival = state.Arrive(fingerprint.Of(r.Payload), r.Entry, r.Now); arrival == conversation.OtherEntry {
			return
		}
		r.recordBrief(last, state.Last.At.UTC().String())
		if !r.Event.Carries {
			if last != "" && len(state.Held) == 0 {
				state.Held = []string{last}
			}
			return
		}
		r.addContext(last)
		if r.Event.Kind == harness.Start {
			state.ForgetBrief()
		}
		r.briefNews(state, material)
	})
	if arrival == conversation.First {
		r.record(fingerprint.Of(r.Payload, r.Now.String()), journal.Event{Kind: journal.KindStart})
	}
}

// prompt adds nothing to an ordinary prompt, unless a rule was written since the model was briefed.
func (r *run) prompt() {
	if r.isIdleOutsideProjects() {
		return
	}
	book := r.rules(r.home)
	r.refreshBaseline(baselineAtPrompt)
	standing := r.hearPrompt()
	r.deliverWhatIsDue()
	if r.Harness.Can.StandingBrief {
		material := r.material()
		material.State = standing
		r.reply.Standing = brief.Compose(material, r.budget()).Text
		r.recordBrief(r.reply.Standing, "") // the same text again only takes its own place
		return
	}
	state := r.conversation(r.Event.Agent).Read()
	if !state.Briefed || state.Book == book.Version && book.Version != "" {
		return
	}
	material := brief.Material{Rules: brief.Rules(book.Rules, r.Harness.Loads)}
	if len(state.Known) == 0 && state.Book == "" { // the brief was skipped during a pause
		material = r.material()
	}
	r.update(func(state *conversation.State) { r.briefNews(state, material) })
}

// whilePaused says nothing to the model, but notes what it has missed, for the first prompt after the pause.
func (r *run) whilePaused() {
	if r.Event.Kind == harness.End {
		r.updateWork((*thread.Work).End)
		r.conversation("").DropSteps()
	}
	if r.Event.Kind != harness.Start && r.Event.Kind != harness.Compacted {
		return
	}
	r.update((*conversation.State).ForgetBrief)
	r.notice("paused", "world-model is paused in this project. `"+r.Harness.Command+" resume` switches it back on.")
}

// isIdleOutsideProjects keeps a conversation that we have nothing to do with from leaving files behind.
func (r *run) isIdleOutsideProjects() bool {
	return r.home.Store == "" && r.rules(r.home).Rules.Len() == 0
}

// briefNews tells the model the part of material that it does not have.
func (r *run) briefNews(state *conversation.State, material brief.Material) brief.Brief {
	if len(state.Known) > 0 {
		material.MoreMemories = 0
	}
	state.Known.News(r.heard)
	material.Rules, material.Memories = state.Known.News(material.Rules), state.Known.News(material.Memories)
	state.Briefed, state.Book = true, r.rules(r.home).Version
	told := brief.Compose(material, r.budget())
	r.addContext(told.Text)
	r.recordBrief(told.Text, r.Payload+state.Last.At.UTC().String())
	return told
}

func (r *run) budget() int {
	return min(r.rules(r.home).Config.BriefTokens*brief.BytesPerToken, r.Harness.Can.MaxContext-roomForNotices-len(r.reply.Context))
}

// material may start a child, so it is gathered before a conversation's file is locked.
func (r *run) material() brief.Material {
	digest := r.digest()
	return brief.Material{
		Rules: brief.Rules(r.rules(r.home).Rules, r.Harness.Loads), Memories: digest.Memories, MoreMemories: digest.Total - digest.Lessons - len(digest.Memories),
	}
}

func (r *run) digest() brief.Digest {
	store := r.home.Store
	if store == "" {
		return brief.Digest{}
	}
	digest, err := brief.ReadDigest(store)
	if err == nil || errors.Is(err, fs.ErrNotExist) && !sysfile.Exists(store.Database()) {
		return digest
	}
	r.sync()
	if digest, err = brief.ReadDigest(store); err != nil {
		r.storeTrouble(err)
	}
	return digest
}

// update changes the state of the context that the event came from.
func (r *run) update(change func(*conversation.State)) {
	if err := r.conversation(r.Event.Agent).Update(change); err != nil {
		r.storeTrouble(err)
	}
}
