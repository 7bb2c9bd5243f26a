package source

import "strings"

// Language says how one language, or a family that is written alike, marks its comments, strings and imports.
type Language struct {
	names   string // endings with their dot, whole file names, and interpreters after a "!"; all in lower case
	spans   []span // where several open alike, the longest comes first
	traits  trait
	layout  layout
	imports importStyle
}

// span is one kind of comment or string.
type span struct {
	open, close string // with no close, it ends with the line
	form        form
	hole        string // opens code inside a string, which runs to the matching bracket
}

type form uint16

const (
	comment    form = 1 << iota
	nested          // may hold others of its kind
	multiline       // may run past the end of the line
	raw             // a backslash escapes nothing
	doubled         // the closing quote written twice stands for itself
	character       // one character, so that a quote which is not closed at once is code, as in a Rust lifetime
	wordStart       // opens only at the start of a word, as # does in shell
	lineStart       // opens only at the start of a line
	prose           // its content is Prose
	spliced         // a backslash at the end of the line continues it
	parameters      // may hold ${a:-"b"}

	block = comment | multiline | raw
)

// trait is a piece of syntax that a span cannot describe.
type trait uint32

const (
	regexLiterals   trait = 1 << iota // /a+/
	jsx                               // <p>it's</p>
	formatPrefix                      // f"{x}"
	hashedRaw                         // r#"x"# and #"x"#
	delimitedRaw                      // R"tag(x)tag"
	longBrackets                      // [==[x]==]
	percentLiterals                   // %w(a b)
	sigils                            // ~r/a/
	heredocs                          // <<END
	bareEscapes                       // \" outside a string
	symbolQuotes                      // $' and ?" are not strings
	bareURLs                          // url(http://x)
	phpTags                           // ?> text <?php
	dashedWords                       // background-color is one word
	anyCase                           // SELECT is select
	data                              // settings or data, not a program
)

// layout is what a file is at its outermost.
type layout uint8

const (
	program  layout = iota
	document        // all Prose
	markup          // HTML, with code in {{ }}
	braced          // HTML, with code in { }
	yaml
)

// DashedWords reports whether a dash is part of a word, as in background-color or --dry-run.
func (l *Language) DashedWords() bool { return l.traits&dashedWords != 0 }

// AnyCase reports whether the case of a word makes no difference.
func (l *Language) AnyCase() bool { return l.traits&anyCase != 0 }

// IsProgram reports whether files in the language are programs rather than documents, settings or data.
func (l *Language) IsProgram() bool { return l.layout != document && l.traits&data == 0 }

func detect(name, text string) *Language {
	name = strings.ToLower(name[strings.LastIndexAny(name, `/\`)+1:])
	if language := named(name); language != nil {
		return language
	}
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		if language := named(name[dot:]); language != nil {
			return language
		}
	}
	if language := named(interpreter(text)); language != nil {
		return language
	}
	for _, stem := range [...]string{"dockerfile", "containerfile", "makefile", ".env"} {
		if strings.HasPrefix(name, stem+".") {
			return named(stem)
		}
	}
	return &languages[0]
}

func named(name string) *Language {
	for i := range languages {
		if Listed(languages[i].names, name) {
			return &languages[i]
		}
	}
	return nil
}

// interpreter returns "!python" for a text that starts "#!/usr/bin/env -S python3.12 -u", and "" without such a line.
func interpreter(text string) string {
	line, ok := strings.CutPrefix(text[:min(len(text), 200)], "#!")
	if !ok {
		return ""
	}
	for word := range strings.FieldsSeq(line[:find(line, 0, "\n")]) {
		word = word[strings.LastIndexByte(word, '/')+1:]
		if word != "env" && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			return "!" + strings.TrimRight(word, "0123456789.")
		}
	}
	return ""
}
