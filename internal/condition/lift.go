package condition

import (
	"slices"
	"strings"
)

const (
	permissions = "you can|you may|you are free to|youre free to|you are allowed to|youre allowed to|feel free to|go ahead and|its ok to|its okay to|" +
		"its fine to|it is ok to|it is okay to|it is fine to|we can|no need to|you dont need to|you dont have to|you no longer|we no longer"
	dismissals = "forget|ignore|disregard|scratch|never mind|nevermind|i take back|dont worry about|do not worry about|drop the rule|drop the constraint|drop that"
	releases   = "no longer|anymore|any more|is fine|are fine|is ok|is okay|is allowed|are allowed|can change|may change|fair game|after all|doesnt matter|doesnt apply"
	newTasks   = "new task|next task|different task|unrelated task|start over"
)

// lift is a clause that takes a condition back.
type lift struct {
	topic       []string
	verb        string // of a permission
	all, recent bool
}

func (c clause) lifting() (lift, bool) {
	core, _ := after(c.core, "now")
	if begins(core, newTasks) {
		return lift{all: true}, true
	}
	if rest, found := after(core, dismissals); found {
		topic := topicOf(strings.ReplaceAll(rest, " everything ", " "))
		all := holds(rest, "all|everything|constraints|conditions|restrictions")
		return lift{topic: topic, all: all && len(topic) == 0, recent: len(topic) == 0}, true
	}
	rest, permits := after(core, permissions)
	if !permits && (!holds(core, releases) || begins(core, bans) || begins(core, keeps)) {
		return lift{}, false
	}
	if holds(c.all, "this once|this time|just once|for once") || permits && begins(rest, "not|never|only") {
		return lift{}, false
	}
	l := lift{topic: topicOf(rest)}
	if words := strings.Fields(rest); permits && len(words) > 0 {
		l.verb, l.recent = words[0], len(l.topic) == 0
	}
	// "The public API is fine" may only be praise.
	return l, permits || !holds(core, "is fine|are fine|is ok|is okay") || holds(c.all, "now|actually|after all|to change|to use|to touch|changing|using")
}

// ends reports whether the lift is about a condition: most of the words of one are in the other.
func (l lift) ends(old clause, isRecent bool) bool {
	topic := old.topic
	shared := common(l.topic, topic)
	return l.all || l.recent && isRecent || shared > 0 && (2*shared > len(topic) || shared == len(l.topic))
}

// widens reports whether the lift is an exception to a condition that stays, as "you can use zod" is to "use only the standard library".
func (l lift) widens(old clause) bool {
	return l.verb != "" && len(l.topic) > 0 && holds(old.all, "only") && holds(old.all, l.verb)
}

// overrules reports whether a clause says an old condition anew, or orders the very thing that it forbids.
func (c clause) overrules(old clause) bool {
	mine, theirs := c.topic, old.topic
	if common(mine, theirs) == 0 {
		return false
	}
	if c.stands() {
		hasDigit := func(word string) bool { return strings.ContainsAny(word, "0123456789") }
		if common(mine, theirs) == len(mine) && len(mine) == len(theirs) {
			return begins(c.core, bans) != begins(old.core, bans) || c.core == old.core
		}
		mine, theirs = slices.DeleteFunc(slices.Clone(mine), hasDigit), slices.DeleteFunc(slices.Clone(theirs), hasDigit)
		return len(mine) > 1 && slices.Equal(mine, theirs) && begins(c.core, keeps) && begins(old.core, keeps)
	}
	// One order to commit is no leave to commit from then on.
	core, _ := after(c.core, "now")
	banned, isBan := after(old.core, bans)
	const alters = "touch|change|edit|modify"
	verb, _, _ := strings.Cut(strings.TrimSpace(banned), " ")
	sameVerb := isBan && verb != "" && begins(core, verb) || begins(core, alters) && (begins(banned, alters) || begins(old.core, "keep|leave|preserve"))
	return sameVerb && common(mine, theirs) == len(theirs) && len(mine) <= len(theirs)+1 &&
		!begins(core, "commit|push|merge|deploy|publish|release") && !holds(c.all, "this once|this time|just once")
}

func common(a, b []string) (count int) {
	for _, word := range a {
		if slices.Contains(b, word) {
			count++
		}
	}
	return count
}
