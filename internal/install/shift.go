package install

import (
	"fmt"
	"slices"
	"strings"
)

// shiftedBy names the events in which an edit moves others' hooks, if the harness would then distrust them.
func shiftedBy(file File, before, after string) string {
	if _, ok := file.Content.(TOMLServer); ok {
		return shiftedInTOML(before, after)
	}
	hooks, ok := file.Content.(Hooks)
	if !ok || !hooks.TrustsByIndex {
		return ""
	}
	others := func(text string) []Entry {
		return slices.DeleteFunc(hooks.Entries(text), func(e Entry) bool { return e.Program != "" || isOldHook(e.Handler) })
	}
	var events []string
	now := others(after)
	for i, old := range others(before) {
		if i < len(now) && (old.Group != now[i].Group || old.Index != now[i].Index) {
			events = append(events, old.Event)
		}
	}
	return strings.Join(slices.Compact(events), ", ")
}

func (p *Plan) warnOfShift(site Site, file File, events string) {
	title := site.Installer.Harness.Title
	p.warn(fmt.Sprintf("other hooks for %s move up in %s, and %s skips a hook that has moved", events, site.Show(file.Path), title),
		"start "+title+" and approve them again")
}
