package terms

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
)

const rememberedStems = 1 << 16

// stem returns the term of a word, or "" for a stop word.
func (s *Scanner) stem(word string) string {
	term, known := s.stems[word]
	if !known {
		if s.stems == nil || len(s.stems) >= rememberedStems {
			s.stems = map[string]string{}
		}
		term = stem(lower(word))
		s.stems[strings.Clone(word)] = term
	}
	return term
}

func stem(word string) string {
	word = strings.Trim(word, "'")
	if strings.HasSuffix(word, "n't") {
		return ""
	}
	for _, clitic := range []string{"'s", "'m", "'d", "'re", "'ve", "'ll"} {
		word = strings.TrimSuffix(word, clitic)
	}
	if base, listed := exceptions()[word]; listed {
		word = base
	}
	if len(word) <= 2 || len(word) > maxLength {
		return word
	}
	env := snowballstem.NewEnv(word)
	if first, _ := utf8.DecodeRuneInString(word); first < utf8.RuneSelf {
		english.Stem(env)
	} else if unicode.Is(unicode.Cyrillic, first) {
		russian.Stem(env)
	}
	return env.Current()
}

// exceptions maps an irregular form to its base, and a stop word to "".
var exceptions = sync.OnceValue(func() map[string]string {
	all := make(map[string]string, 400)
	for word := range strings.FieldsSeq(stopWords) {
		all[word] = ""
	}
	for forms := range strings.FieldsSeq(irregular) {
		base, others, _ := strings.Cut(forms, ":")
		for form := range strings.SplitSeq(others, ",") {
			all[form] = base
		}
	}
	return all
})

// stopWords leaves out those that name things in code, such as go, make, let, new, up and down.
const stopWords = `a about after again all also am an and any are as at be because been before being between both but by
	can cannot could did do does doing done during each either else ever for from had has have having he her here hers herself
	him himself his how i if in into is it its itself just may me might more most much must my myself neither no nor not of
	on onto or other our ours ourselves out over own please same shall she should so some such than that the their theirs
	them themselves then there these they this those through to too until upon us very was we were what when where whether
	which while who whom whose why will with would yet you your yours yourself yourselves
	а бы в во вы да для до же за и из или к как ли мы на не но о он она они от по с то у что это я`

const irregular = `become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
	child:children choose:chose,chosen come:came draw:drew,drawn drive:drove,driven eat:ate,eaten fall:fell,fallen feel:felt
	find:found fly:flew,flown forbid:forbade,forbidden forget:forgot,forgotten freeze:froze,frozen get:got,gotten
	give:gave,given go:goes,went,gone grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held index:indices keep:kept
	know:knew,known lead:led learn:learnt lose:lost make:made man:men mean:meant meet:met override:overrode,overridden
	overwrite:overwrote,overwritten pay:paid rebuild:rebuilt rewrite:rewrote,rewritten ride:rode,ridden run:ran say:said
	see:saw,seen sell:sold send:sent show:shown sing:sang,sung sit:sat sleep:slept speak:spoke,spoken spend:spent stand:stood
	swim:swam take:took,taken teach:taught tell:told think:thought throw:threw,thrown understand:understood wear:wore,worn
	win:won woman:women write:wrote,written`
