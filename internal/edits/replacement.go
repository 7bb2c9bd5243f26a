package edits

import (
	"strings"

	"worldmodel/internal/source"
)

// replacement says what a rule would forbid, and what it would ask for, now that one token has taken the place of another.
// The pattern is "" for a changed value, a renaming, and whatever else is no matter of style.
func (c *comparison) replacement(from, to token) (pattern, wanted string) {
	l := c.language
	if source.Listed(l.keywords, from.text+">"+to.text) {
		return from.text, to.text
	}
	if !from.isName || !to.isName {
		return "", ""
	}
	if l.settings != "" && spells(from, l.settings) && !spells(to, l.settings) && head(to.text) != to.text {
		if receiver, name := split(to.text); name == "UtcNow" || receiver == "" {
			return l.settings, to.text
		}
		return l.settings, head(to.text)
	}
	// Ruby calls without parentheses.
	if l.name != "ruby" && (!from.called || !to.called && to.text != "assert") {
		return "", ""
	}
	return c.otherCall(from, to)
}

func (c *comparison) otherCall(from, to token) (pattern, wanted string) {
	l := c.language
	fromReceiver, fromName := split(from.text)
	toReceiver, toName := split(to.text)
	switch {
	case toName == fromName && (fromReceiver == "" || toReceiver == ""): // it is only qualified otherwise
	case source.Listed(l.methods, fromName):
		if fromName != toName && !c.before.locals[fromName] && (!source.Listed(l.methods, toName) || fromName == toName+"s") {
			return fromName + "(", toName
		}
	case c.isForeign(from.text) && (!c.areSiblings(from.text, to.text) || isVariant(fromName, toName)):
		return patternOf(from), to.text
	}
	return "", ""
}

// isForeign reports whether a function is known not to be the project's own, nor a method of a variable, nor one of the basics.
func (c *comparison) isForeign(chain string) bool {
	first := head(chain)
	if module := c.before.modules[first]; module != "" {
		return !source.Listed(c.language.basics, module) && !c.isOwn(c.language, c.Name, module)
	}
	if receiver, _ := split(chain); receiver != "" {
		return source.Listed(c.language.objects, first) && !c.before.locals[first]
	}
	return source.Listed(c.language.functions, chain) && (!c.before.locals[chain] || c.language.name == "ruby")
}

// areSiblings reports whether two functions come from one place, as Math.floor and Math.ceil do.
// Choosing the other changes what the code does.
func (c *comparison) areSiblings(from, to string) bool {
	fromReceiver, _ := split(from)
	toReceiver, _ := split(to)
	fromModule, toModule := c.before.modules[head(from)], c.after.modules[head(to)]
	if fromModule != "" && toModule != "" {
		return c.language.library(fromModule) == c.language.library(toModule)
	}
	return fromReceiver == toReceiver && (fromReceiver != "" || source.Listed(c.language.functions, to))
}

// isVariant reports whether two names do the same with more or less care, as load and safe_load do, and not Trim and TrimLeft.
func isVariant(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	if len(a) > len(b) {
		a, b = b, a
	}
	before, after, found := strings.Cut(b, a)
	return found && source.Listed("safe unsafe strict sync context utc ing", strings.Trim(before+after, "_"))
}

// patternOf keeps the parenthesis of a lone name, which might otherwise be a variable's.
func patternOf(t token) string {
	if t.called && head(t.text) == t.text {
		return t.text + "("
	}
	return t.text
}

// spells reports whether a token is what a pattern forbids.
func spells(t token, pattern string) bool {
	name, isCall := strings.CutSuffix(pattern, "(")
	if isCall {
		_, last := split(t.text)
		return t.called && last == name
	}
	return t.text == name || strings.HasPrefix(t.text, name+".") || strings.HasSuffix(t.text, "."+name)
}
