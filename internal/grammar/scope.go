package grammar

import (
	"cmp"
	"slices"
	"strings"
)

// maxGlobs is the most globs in one list of a rule.
const maxGlobs = 40

// scope is where and when a ban holds.
type scope struct {
	paths    []string
	stated   bool     // the paths are the sentence's own, not a heading's
	guessed  bool     // the paths are where a word such as "components" usually points
	files    []string // the kind of file that a heading is about; it narrows only bans on code
	part     string   // a part of the program that a label names, and no path does; it rules out only bans on code
	subject  string   // a label that is neither general nor understood
	isTitle  bool     // the label in hand is the document's
	language []string
	except   []string
	message  bool    // in the messages of commits
	nowhere  bool    // and in no file
	aims     []token // what the thing must not be used for
	motives  []token // the same, said with a verb
	doubt    string  // why no rule can follow the ban
}

func (s *scope) doubts(why string) { s.doubt = cmp.Or(s.doubt, why) }

// narrow applies a phrase that names no object.
func (s *scope) narrow(p phrase, exists Exists) {
	items := listItems(p.tokens, false)
	switch {
	case p.lead.is(except) && !p.lead.is(condition):
		s.exempt(p, items, exists)
	case p.lead.is(condition):
		s.doubts("it depends on " + p.spell())
	case p.lead.is(example) && len(p.tokens) == 0:
		s.doubts("it is an example")
	case p.lead.is(example):
	case p.lead.is(purpose|to) && !has(p.tokens, name) && opening(p.tokens).is(verb|imperative|evasion):
		s.motives = slices.Concat(s.motives, p.tokens)
	case s.confine(items, exists):
	case p.lead.is(purpose|to) && !has(p.tokens, name|pronoun):
		s.aims = slices.Concat(s.aims, p.tokens)
	default:
		s.doubts("no path is known for " + p.spell())
	}
}

func (s *scope) exempt(p phrase, items []item, exists Exists) {
	for _, it := range items {
		globs := exists.globs(it)
		mayBeWords := it.isNamed() && !it.name.ticked && !strings.ContainsAny(it.name.text, ".*") &&
			!strings.HasSuffix(it.name.text, "/") && !exists.has(it.name.text) // "tests/prototypes"
		if len(globs) == 0 || mayBeWords || !it.isNamed() && has(it.places, broad) || len(s.except) > maxGlobs {
			s.doubts("it depends on " + p.spell())
			return
		}
		for _, glob := range globs {
			if strings.Contains(strings.Trim(glob, "/"), "/") && !strings.ContainsAny(glob[:1], "/*~") && !exists.has(glob) {
				glob = "**/" + glob // it may be named from a folder further down
			}
			s.except = append(slices.Clip(s.except), glob)
		}
	}
}

// confine limits the scope to the places in a list, and reports whether it knew any. Leaving out the others is safe.
func (s *scope) confine(items []item, exists Exists) bool {
	var paths, languages []string
	everywhere, inMessage := len(items) == 0, false
	for _, it := range items {
		switch globs := exists.globs(it); {
		case it.class&message != 0 && !it.isNamed():
			inMessage = true
		case len(it.unknown) > 0 && len(it.aside) == 0:
		case it.isBlank():
			everywhere = everywhere || isEverywhere(it)
		case !it.isNamed() && len(it.aside) == 0 && !has(it.places, place):
			languages = append(languages, globs...)
		default:
			paths = append(paths, globs...)
		}
	}
	s.message = s.message || inMessage
	switch {
	case everywhere:
	case len(paths) > 0 && s.stated && !s.guessed:
		s.paths = within(paths, s.paths)
	case len(paths) > 0:
		s.paths, s.stated, s.files = paths[:min(len(paths), maxGlobs)], true, nil
		s.guessed = has(items[0].places, broad) && !items[0].isNamed()
	case len(languages) > 0:
		s.language = languages
	default:
		s.nowhere = inMessage
		return inMessage
	}
	return true
}

// isEverywhere tells "this project" and "any file" from "it", "these files", "package folders" and "comments".
func isEverywhere(it item) bool {
	if it.class&(plural|broad) != 0 || it.class&(pronoun|generic) == pronoun || it.class&fresh != 0 && it.kind == aPath {
		return false
	}
	return it.class&noun == 0 || it.kind == aPath || it.kind == anImport && it.class&pronoun != 0
}

// maxLabel is the most words of a label that is taken to be about a language or a part of the project.
const maxLabel = 4

// label applies words that stand over others: a heading, a lead-in, or the start of a sentence.
func (s *scope) label(tokens []token, exists Exists) {
	s.noteSubject(tokens)
	p := takeApart(tokens)
	for _, ph := range p.phrases {
		switch {
		case ph.lead.is(before) && has(ph.tokens, step):
		case ph.lead.is(condition), len(p.head)+len(p.verbs) == 0:
			s.narrow(ph, exists)
		case ph.lead.is(in) || ph.lead.is(purpose) && len(p.verbs) == 0:
			var own scope
			if own.confine(listItems(ph.tokens, false), exists); has(ph.tokens, name) && len(own.paths) > 0 {
				s.paths = own.paths
			} else if len(own.paths)+len(own.language) > 0 {
				s.files = slices.Concat(own.paths, own.language)
			}
		}
	}
	if languages := globsOf(p.head, language); len(languages) > 0 && len(p.head) <= maxLabel {
		s.language = languages
	}
	if len(p.verbs) == 0 && len(p.head) > 0 {
		s.takeArea(p.head, exists)
	}
}

func (s *scope) takeArea(label []token, exists Exists) {
	isShort := len(label) <= maxLabel
	if !isShort {
		label = label[:1]
	}
	var paths []string
	for _, t := range slices.Concat(label, asides(label)) {
		if isArea(t, exists) {
			paths = append(paths, exists.glob(t.text))
		}
	}
	if len(paths) > 0 {
		s.paths, s.stated, s.part = paths[:min(len(paths), maxGlobs)], false, ""
		return
	}
	if isShort && has(label, place) && !has(label, conjunction) {
		s.files = globsOf(label, place)
	}
	for _, t := range label {
		switch narrows := t.key("narrows"); {
		case !isShort || s.isTitle || has(label, conjunction):
		case t.is(message) && strings.Contains(t.text, " message"):
			s.part, s.message = spell(label), true
		case narrows == "all":
			s.doubts("it depends on " + spell(label))
		case narrows == "code" && len(s.paths) == 0:
			s.part = spell(label)
		}
	}
}

func globsOf(tokens []token, c class) []string {
	var globs []string
	for _, t := range tokens {
		if t.is(tests) {
			t = word("tests")
		}
		if t.is(c) {
			globs = union(globs, strings.Fields(t.keys["globs"]))
		}
	}
	return globs
}

// isArea reports whether a word of a label is a part of the project, as neither "Next.js" nor "AGENTS.md" is.
func isArea(t token, exists Exists) bool {
	return t.is(name) && (t.ticked || strings.Contains(t.text, "/")) && !strings.HasSuffix(t.text, ".md") && exists.isPath(item{name: t}, using)
}
