package shared

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
)

// Merge returns the team's version with each field that this clone has changed since it had base, and with all that
// never left it. Where both have changed a field, this clone's wins, as it is the last to be sent; lists are joined.
func Merge(base Prints, mine, theirs Item) Item {
	return overlaid(base, mine, theirs).withPrivate(mine)
}

// Replay returns an item with the fields that a change from before to after has set.
func Replay(before, after, onto Item) Item {
	return overlaid(before.Prints(), after, onto).withPrivate(onto)
}

func overlaid(base Prints, mine, theirs Item) Item {
	own, merged := mine.fields(), theirs.fields()
	for name := range joined(own, merged) {
		switch {
		case printOf(own[name]) == base[name]:
		case printOf(merged[name]) == base[name]:
			merged[name] = own[name]
		default:
			merged[name] = contested(name, own[name], merged[name])
		}
	}
	maps.DeleteFunc(merged, func(_ string, value json.RawMessage) bool { return value == nil })
	record, _ := json.Marshal(merged) // its values have just been read
	item, err := Parse(theirs.Subject(), record)
	if err != nil { // each is sound, but together they pass a limit
		return theirs
	}
	return item
}

func joined(a, b map[string]json.RawMessage) map[string]json.RawMessage {
	all := maps.Clone(a)
	maps.Copy(all, b)
	return all
}

func contested(name string, own, theirs json.RawMessage) json.RawMessage {
	switch name {
	case "times", "source_count": // a sum could count one occasion twice, and so make a rule block too soon
		if cmp.Or(cmp.Compare(len(theirs), len(own)), bytes.Compare(theirs, own)) > 0 {
			return theirs
		}
	case "tags", "links", "alternatives", "evidence", "source_tools":
		var all, more []json.RawMessage
		_, _ = json.Unmarshal(theirs, &all), json.Unmarshal(own, &more) // one that is not set is empty
		for _, value := range more {
			if !slices.ContainsFunc(all, func(had json.RawMessage) bool { return bytes.Equal(had, value) }) {
				all = append(all, value)
			}
		}
		own, _ = json.Marshal(all)
	}
	return own
}

// withPrivate returns a version from the team with what this clone's has besides.
func (i Item) withPrivate(mine Item) Item {
	if bytes.Equal(i.Record(), mine.Record()) {
		return mine
	}
	if i.Rule != nil {
		r := *i.Rule
		if r.Evidence = mine.Rule.Evidence; r.State == mine.Rule.State {
			r.Why = mine.Rule.Why
		}
		if r.Meaning() == mine.Rule.Meaning() { // or they might no longer pass
			r.Rule.Bad, r.Rule.Good = mine.Rule.Rule.Bad, mine.Rule.Rule.Good
		}
		return Item{Rule: &r}
	}
	m := *i.Memory
	if m.File == "" && isOutside(mine.Memory.File) {
		m.File = mine.Memory.File
	}
	if m.Ref == "" && hasPrivateRef(*mine.Memory) {
		m.Ref = mine.Memory.Ref
	}
	m.Evidence = append(slices.DeleteFunc(slices.Clone(mine.Memory.Evidence), func(e memory.Evidence) bool { return !isPrivate(e) }), m.Evidence...)
	extra := maps.Clone(mine.Memory.Extra)
	if delete(extra, fadesAt); len(extra) > 0 {
		m.Extra = joined(extra, m.Extra)
	}
	if m = m.MakingWay(); m.Validate() != nil {
		return i
	}
	return Item{Memory: &m}
}

// Meet is Merge for two items that have one id but no common past. It is not ok if they are not one thing.
// The team's was sent at a time.
func Meet(mine, theirs Item, sent time.Time) (_ Item, ok bool) {
	switch {
	case bytes.Equal(mine.Record(), theirs.Record()):
		return mine, true
	case mine.Rule != nil:
		return meetRules(mine, theirs, sent)
	}
	own, team := *mine.Memory, *theirs.Memory
	isCopy := own.RecordedAt.Equal(team.RecordedAt)
	saysTheSame := own.Repeats(team) || isCopy && own.Text == team.Text && own.Key == team.Key
	switch {
	case mine.Stays(false) || !saysTheSame:
		return Item{}, false
	case own.IsCurrent() && team.IsCurrent():
		team, ok = team.Absorbing(own)
		return overlaid(theirs.Prints(), Item{Memory: &team}, theirs).withPrivate(mine), ok
	case isCopy && team.IsCurrent():
		return mine, true
	case own.IsCurrent() && !isCopy && isSaidAnew(own, team):
		return Item{}, false
	}
	return theirs.withPrivate(mine), true
}

// isSaidAnew goes by when a successor became true, since the clone that ended the team's may have heard of that much later.
func isSaidAnew(own, ended memory.Memory) bool {
	return own.RecordedAt.After(ended.EndedAt) || ended.SupersededBy != "" && own.At.After(ended.Until)
}

func meetRules(mine, theirs Item, sent time.Time) (Item, bool) {
	own, team := *mine.Rule, *theirs.Rule
	if own.Meaning() != team.Meaning() {
		return Item{}, false
	}
	isGivenSince := slices.ContainsFunc(own.Evidence, func(e learned.Evidence) bool { return e.At.After(sent) && e.Occasion != learned.InTeam })
	switch {
	case own.HasMoved(), own.State == learned.Active && team.State == learned.Ended && isGivenSince:
		return mine, true
	case own.State == learned.Active:
		team.Times = max(team.Times, own.Times)
	}
	return Item{Rule: &team}.withPrivate(mine), true
}

// Renamed returns an item under one of the ids that follow from its own and its content.
func (i Item) Renamed(variant string) Item {
	id := fingerprint.Of(i.Subject(), string(i.Record()), variant)
	if i.Rule != nil {
		r := *i.Rule
		r.Rule.ID = id
		return Item{Rule: &r}
	}
	m := *i.Memory
	m.ID = id
	return Item{Memory: &m}
}
