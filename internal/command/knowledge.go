package command

import "strings"

// lookUp returns nil for a program or subcommand of which nothing is known.
func lookUp(name string) *knowledge {
	for i := range programs {
		if strings.Contains(programs[i].name, name) && spelt(programs[i].name, name) {
			return &programs[i]
		}
	}
	return nil
}

// spelt reports whether name is among spellings that commas separate.
func spelt(spellings, name string) bool {
	for spelling := range strings.SplitSeq(spellings, ",") {
		if spelling == name {
			return true
		}
	}
	return false
}

func lastSpelling(spellings string) string {
	return spellings[strings.LastIndexByte(spellings, ',')+1:]
}

// arity is how an option takes a value.
type arity uint8

const (
	unknown  arity = iota
	none           // but for --name=value
	attached       // only in the same word
	required
)

// option returns the usual spelling of an option, or with > between them those of the options that it stands for.
func (k *knowledge) option(name string) (string, arity) {
	if !strings.Contains(k.options, name) {
		return name, unknown
	}
	for entry := range strings.FieldsSeq(k.options) {
		spellings, meaning, isShorthand := strings.Cut(strings.TrimRight(entry, "=?"), ">")
		switch {
		case !spelt(spellings, name):
		case isShorthand:
			return meaning, none
		case strings.HasSuffix(entry, "="):
			return lastSpelling(spellings), required
		case strings.HasSuffix(entry, "?"):
			return lastSpelling(spellings), attached
		default:
			return lastSpelling(spellings), none
		}
	}
	return name, unknown
}

// subcommand returns the usual spelling of a subcommand, with + between its words.
func (k *knowledge) subcommand(word string) string {
	for spellings := range strings.FieldsSeq(k.aliases) {
		if spelt(spellings, word) {
			return lastSpelling(spellings)
		}
	}
	return word
}

// Key returns a word that is the same for all spellings of a program, and for any pattern that can match it.
func Key(program string) string {
	name, _ := programName(program)
	return strings.TrimSuffix(name, "-compose")
}

// programName takes the folder, the ending and the version off a program.
func programName(written string) (name, version string) {
	name = strings.ToLower(written[strings.LastIndexAny(written, `/\`)+1:])
	for _, ending := range [...]string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, ending)
	}
	if at := strings.IndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	switch stem := strings.TrimRight(name, "0123456789."); stem {
	case "python", "pip", "pypy", "ruby", "php", "perl", "lua":
		return stem, name[len(stem):]
	case "nodejs":
		return "node", ""
	case "py.test":
		return "pytest", ""
	case "yarnpkg":
		return "yarn", ""
	}
	return name, ""
}
