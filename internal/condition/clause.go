package condition

import (
	"slices"
	"strings"
	"unicode"

	"worldmodel/internal/source"
)

// The tables are phrases between bars, which cost nothing when the hook starts. Apostrophes are left out.
const (
	leadIns = "please|pls|and|but|also|oh|ok|okay|so|just|actually|then|btw|by the way|important|note|constraint|constraints|rule|one more thing|" +
		"remember to|remember|be sure to|be sure|be careful to|be careful|try to|lets|i want you to|i need you to|id like you to|we need to|we have to|" +
		"you need to|you have to|you must|you should|we must|we should|whatever you do|again|yes|wait|however|though"
	bans = "dont|do not|never|not|avoid|you cant|you cannot|you may not|you mustnt|you shouldnt|we cant|we cannot|i dont want|id rather you didnt|" +
		"make sure not to|were not allowed to|youre not allowed to|you are not allowed to|under no circumstances|stop using|hands off|stay out of|stay away from"
	keeps = "always|keep|preserve|retain|maintain|stick to|stick with|stay within|stay inside|stay in|stay on|stay compatible|use only|use nothing but|" +
		"only use|only touch|only edit|only change|only modify|only work|touch only|edit only|change only|modify only|work only|limit your|limit changes|restrict your"
	withouts = "without changing|without touching|without modifying|without editing|without breaking|without adding|without using|without altering|" +
		"without any new|without new|without renaming|without introducing|while keeping|while preserving|keeping|preserving|using only"
	// weakOpenings begin a condition only if it also says that it lasts.
	weakOpenings = "use|prefer|write|follow|leave|make sure|ensure|reply|answer|respond|target|no|treat|assume|name|put"
	lasting      = "throughout|for this|in this task|this whole|the whole task|entire task|rest of|from now on|going forward|at all times|everywhere|" +
		"alone|as is|as it is|as they are|unchanged|untouched|intact|stays|stay|remains|remain|keep|keeps|never|always|only|instead of|rather than"
	wholeTask = "throughout this task|throughout the task|this whole task|the whole task|this entire task|the entire task|rest of this task|rest of the task|" +
		"rest of this session|rest of the session|rest of this conversation"
	reports  = "says|said|saying|reads|prints|got|fails|failed|throws|why|because"
	noThings = "no new|no more|no extra|no additional|no external|no third-party|no breaking|no changes|no edits|no mocks|no dependencies|no comments"
	duties   = "must|mustnt|has to stay|have to stay|has to remain|have to remain|needs to stay|need to stay|needs to remain|need to remain|should stay|" +
		"should remain|should never|should always|should not change|shouldnt change|cannot change|may not change|off limits|off-limits|is frozen|are frozen|" +
		"cant change|to stay|to remain|all new|stays the same|stays unchanged|stays as|has to keep|needs to keep|should keep"
	qualifiers = "when|whenever|if|unless|while|in|inside|under|for|throughout|during|from now on|going forward|until|before|after|once|this time|right now|at the moment"
	momentary  = "yet|now|this time|this once|just once|for once|the moment|a moment|a sec|a second|a minute|a bit|until|till|til|meanwhile|" +
		"the time being|temporarily|this turn|this message|this reply|this step|this commit|this run|right away|immediately|before i|while i|next step"
	idioms = "dont just|dont worry|do not worry|dont forget|do not forget|dont bother|dont know|dont think|dont see|dont understand|dont care|dont mind|dont like|" +
		"dont get|dont have|dont need|dont remember|dont stop|dont wait|dont hesitate|dont apologize|never mind|never seen|never heard|never saw|never got|" +
		"never had|never worked|keep going|keep working|keep trying|keep at|keep it up|keep up|keep on|keep looking|keep digging|keep getting|keep seeing|" +
		"keep in mind|keep me|always fails|always get|always gets|i must|it must be|that must be|there must be|must have been|must have missed|must be a|must be something|" +
		"must be deleted|must be removed|must be committed|must be pushed|must be merged|must be deployed|must be reverted|must be run|must be fixed|must be dropped|" +
		"must be renamed|must be restarted|must be sent|must be released|must be published|must be updated|must go"
	// deeds are verbs with which a one-off order begins.
	deeds = "delete|remove|drop|commit|push|merge|rebase|deploy|release|publish|run|rerun|restart|revert|reset|send|open|close|create|add|fix|rename|move|" +
		"install|update|upgrade|bump|migrate|refactor|implement|rewrite|change|build|show|tell|explain|print|check|tag|kill|stop|start|wipe|clear|clean|go|" +
		"finish|continue|ship|apply|squash|regenerate|replace|edit|modify|touch|write|make|get rid|try|look|give|do|switch|pull|truncate|email|post"
	smallWords = "a|an|the|this|that|these|those|it|its|them|they|my|our|your|you|i|we|me|any|anything|all|of|to|in|on|at|for|with|from|as|is|are|be|" +
		"and|or|do|dont|not|no|never|always|only|must|should|can|may|now|please|task|throughout|here|there|again|about|what|said|ok|okay|fine|after|" +
		"keep|keeping|leave|alone|use|using|touch|touching|change|changing|changes|edit|editing|modify|modifying|unchanged|untouched|stay|same|avoid|" +
		"without|need|longer|anymore|more|if|want|too|so|like|way|rule|constraint|condition|requirement|restriction|earlier|previous|thing|one|have|just|actually"
)

// clause is a part of a sentence that gives one order or sets one condition.
type clause struct {
	text string // as it was typed
	// Lower-case words, each between two spaces: all of them, and those after a lead-in or a qualifier.
	all, core string
	topic     []string // the words that say what it is about
}

func newClause(text string) clause {
	c := clause{text: text, all: wordsOf(text)}
	c.core = withoutLeadIns(c.all)
	if _, rest, found := strings.Cut(text, ", "); found && begins(c.core, qualifiers) {
		c.core = withoutLeadIns(wordsOf(rest))
	} else if rest, found := after(c.core, "for this task|throughout this task|from now on|going forward"); found {
		c.core = withoutLeadIns(rest)
	}
	c.topic = topicOf(c.core)
	return c
}

func wordsOf(text string) string {
	var words strings.Builder
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		word = strings.TrimFunc(word, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
		if word != "" {
			words.WriteString(" " + strings.ReplaceAll(strings.ReplaceAll(word, "'", ""), "’", ""))
		}
	}
	return words.String() + " "
}

func withoutLeadIns(words string) string {
	for found := true; found; {
		words, found = after(words, leadIns)
	}
	return words
}

// after returns the words that follow the first of the phrases with which they begin.
func after(words, phrases string) (string, bool) {
	first, _, _ := strings.Cut(words[1:], " ")
	for at := 0; first != ""; at++ {
		found := strings.Index(phrases[at:], first)
		if found < 0 {
			break
		}
		if at += found; at > 0 && phrases[at-1] != '|' {
			continue
		}
		phrase, _, _ := strings.Cut(phrases[at:], "|")
		if rest, ok := strings.CutPrefix(words[1:], phrase); ok && strings.HasPrefix(rest, " ") {
			return rest, true
		}
	}
	return words, false
}

func begins(words, phrases string) bool {
	_, found := after(words, phrases)
	return found
}

func holds(words, phrases string) bool {
	for at := range len(words) {
		if words[at] == ' ' && begins(words[at:], phrases) {
			return true
		}
	}
	return false
}

// clauses cuts a sentence wherever a condition or an order begins, so that no order is kept along with a condition.
func clauses(sentence string) (all []clause) {
	if len(sentence) > 4*maxLength {
		return nil
	}
	start := 0
	for at := range spaces(sentence) {
		if before := sentence[start:at]; isJoint(before, sentence[at+1:]) {
			// "Don't fix it, just explain" is about one answer.
			if c := newClause(trimmed(before)); !strings.HasPrefix(sentence[at:], " just ") || begins(c.core, "dont use|do not use|never") {
				all = append(all, c)
			}
			start = at
		}
	}
	all = append(all, newClause(trimmed(sentence[start:])))
	// "For now, fix it and don't commit" is all for now.
	if first := all[0]; begins(withoutLeadIns(first.all), "for now|this time|right now|at the moment|until") {
		return nil
	}
	return all
}

func isJoint(before, rest string) bool {
	paused := before != "" && strings.IndexByte(",:-(", before[len(before)-1]) >= 0 || strings.HasSuffix(before, "—")
	if word, _, _ := strings.Cut(rest, " "); !paused && !source.Listed("and & but then so without while keeping preserving using", word) {
		return false
	}
	ahead := wordsOf(strings.Replace(rest[:min(len(rest), 60)], "& ", "and ", 1))
	if !paused && !begins(ahead, "and|but|then|so") && !begins(ahead, withouts) {
		return false
	}
	said, next := withoutLeadIns(wordsOf(before)), withoutLeadIns(ahead)
	switch {
	case strings.TrimSpace(said) == "", begins(said, qualifiers) && !strings.Contains(strings.TrimSuffix(before, ","), ", "):
		return false
	case strings.HasSuffix(before, ":") && holds(said, pastedThings), begins(next, "not"):
		return false
	case begins(ahead, withouts):
		return !begins(said, bans) && !holds(said, "keep|keeps|is|are|am|was|were")
	case begins(next, deeds) && paused && next == ahead && isBareBan(said): // "don't rename, move or delete"
		return false
	}
	return said == " no " || begins(ahead, "then|and then|but|just") || opensClause(next)
}

func opensClause(words string) bool {
	isOpening := func(phrases string) bool { return begins(words, phrases) }
	return slices.ContainsFunc([]string{deeds, bans, keeps, noThings, permissions, "leave"}, isOpening) || looksLikeAnOrder(words)
}

func isBareBan(words string) bool {
	verb, isBan := after(words, bans)
	return isBan && len(strings.Fields(verb)) == 1
}

// looksLikeAnOrder knows a verb that no table has by the object after it, as in "purge the cache".
func looksLikeAnOrder(words string) bool {
	verb, object, _ := strings.Cut(words[1:], " ")
	return !begins(words, smallWords) && !begins(words, "especially|including|except|even|not|like|which|since|because|unless|when|only") &&
		!strings.HasSuffix(verb, "ing") && begins(" "+object, "the|it|them|this|that|a|an|all|my|our|everything") && !begins(" "+object, "the same")
}

func trimmed(text string) string {
	text = strings.Trim(text, " ,;:-—")
	for _, joint := range [...]string{"and ", "but ", "& "} {
		text = strings.TrimPrefix(text, joint)
	}
	return text
}

// stands reports whether the clause is a condition that outlasts the moment.
func (c clause) stands() bool {
	if c.isPassing() || len(c.topic) == 0 || holds(c.all, idioms) {
		return false
	}
	switch rest, isBan := after(c.core, bans); {
	case holds(c.unquoted(), wholeTask) && !holds(c.all, reports):
		return !begins(c.core, deeds) || begins(c.core, "write|run|add")
	case begins(c.core, "not"):
		return holds(c.all, "must not|should not|lets not|careful not") || begins(rest, "to")
	case isBan, begins(c.core, keeps), begins(c.core, withouts), begins(c.core, noThings):
		return true
	case begins(c.core, weakOpenings):
		return holds(c.all, lasting) && (!begins(c.core, "no|write|put|name") || holds(c.all, "throughout|for this task|in this task|from now on|allowed"))
	}
	return !begins(c.core, deeds) && !holds(c.all, reports) && holds(c.core, duties) && holds(c.unquoted(), duties) ||
		strings.HasSuffix(c.core, " only ") && len(strings.Fields(c.core)) <= 4 && !begins(c.core, deeds)
}

func (c clause) isPassing() bool {
	return holds(strings.ReplaceAll(c.unquoted(), " from now on ", " "), momentary) || strings.HasSuffix(c.all, " first ") ||
		begins(withoutLeadIns(c.all), "when you are done|when youre done|when done|once|after")
}

// unquoted returns the words outside quotation marks and backticks.
func (c clause) unquoted() string {
	var own strings.Builder
	start := 0
	for at := range spaces(c.text + " ") {
		if word := c.text[start:at]; !strings.Contains(strings.TrimSpace(word), " ") {
			own.WriteString(word)
		}
		start = at
	}
	return wordsOf(own.String())
}

func topicOf(words string) (topic []string) {
	for word := range strings.FieldsSeq(words) {
		if stem := strings.TrimSuffix(word, "s"); !holds(" "+word+" ", smallWords) && !holds(" "+stem+" ", smallWords) && !slices.Contains(topic, stem) {
			topic = append(topic, stem)
		}
	}
	return topic
}
