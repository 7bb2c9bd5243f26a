package rules

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"worldmodel/internal/command"
	"worldmodel/internal/source"
)

// The limits of one rule.
const (
	maxID       = 100  // bytes
	maxMessage  = 4000 // bytes
	maxPattern  = 2000 // bytes
	maxPatterns = 1000 // under one key
	maxProgram  = 5000 // instructions that one regular expression compiles to
)

// KeyError says what is wrong with one key of a rule.
type KeyError struct {
	Key     string // as it is written in TOML
	Problem string // the cause and the fix
}

func (e *KeyError) Error() string { return e.Key + ": " + e.Problem }

// Validate returns a *KeyError for the first key that keeps the rule from working as written.
func (r Rule) Validate() error {
	for _, check := range [...]func() *KeyError{r.validateWords, r.validateChoices, r.validateLists} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func (r Rule) validateWords() *KeyError {
	unfit := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("-_./:", c)
	}
	switch {
	case r.ID == "":
		return &KeyError{"id", `is missing; give the rule a short name such as "no-console-log"`}
	case len(r.ID) > maxID:
		return &KeyError{"id", fmt.Sprintf("is longer than %d bytes; shorten it", maxID)}
	case strings.ContainsFunc(r.ID, unfit) || r.ID[0] == '-':
		return &KeyError{"id", fmt.Sprintf(`%q is not a name; use letters, digits and - _ . / : as in "no-console-log"`, r.ID)}
	case isBlank(r.Message):
		return &KeyError{"message", "is missing; say what to do instead"}
	case len(r.Message) > maxMessage:
		return &KeyError{"message", fmt.Sprintf("is longer than %d bytes; shorten it, and name a file for the rest", maxMessage)}
	}
	return nil
}

func (r Rule) validateChoices() *KeyError {
	switch {
	case !slices.Contains(Levels(), r.Level()):
		return &KeyError{"enforce", fmt.Sprintf(`%q is not a level; use "block", "ask", "pushback" or "warn"`, r.Enforce)}
	case !slices.Contains([]string{"", "code", "anywhere"}, r.In):
		return &KeyError{"in", fmt.Sprintf(`%q is not a choice; use "code" or "anywhere"`, r.In)}
	case !slices.Contains([]string{"", "existing", "new"}, r.Only):
		return &KeyError{"only", fmt.Sprintf(`%q is not a choice; use "existing" or "new"`, r.Only)}
	case r.Only != "" && len(r.ForbidWrite) == 0:
		return &KeyError{"only", "narrows forbid_write, which the rule lacks; add that key or remove this one"}
	case len(r.Containing) > 0 && len(r.ForbidCommand) == 0:
		return &KeyError{"containing", "narrows forbid_command, which the rule lacks; add that key, or use forbid for text in files"}
	case len(r.UnlessVia) > 0 && len(r.ForbidCommand) == 0:
		return &KeyError{"unless_via", "narrows forbid_command, which the rule lacks; add that key or remove this one"}
	case len(r.Before) > 0 && len(r.RunFirst) == 0:
		return &KeyError{"before", `needs run_first, the command that must succeed first, as in run_first = "make test"`}
	case len(r.RunFirst) > 0 && len(r.Before) == 0:
		return &KeyError{"run_first", `needs before, the command that waits for it, as in before = "git commit"`}
	case onlyNegations(r.ForbidWrite):
		return &KeyError{"forbid_write", `has only globs with "!"; put a glob for what is forbidden first, such as "**"`}
	case onlyNegations(r.ForbidRead):
		return &KeyError{"forbid_read", `has only globs with "!"; put a glob for what is forbidden first, such as "**"`}
	}
	return nil
}

func onlyNegations(texts []string) bool {
	return len(texts) > 0 && !slices.ContainsFunc(texts, func(text string) bool { return !strings.HasPrefix(strings.TrimSpace(text), "!") })
}

func (r Rule) validateLists() *KeyError {
	for _, list := range [...]struct {
		key   string
		texts []string
		check func(string) error
	}{
		{"forbid", r.Forbid, nil},
		{"forbid_regex", r.ForbidRegex, validateExpression},
		{"forbid_import", r.ForbidImport, validateModule},
		{"forbid_command", r.ForbidCommand, validateCommand},
		{"forbid_write", r.ForbidWrite, validateGlob},
		{"forbid_read", r.ForbidRead, validateGlob},
		{"require", r.Require, nil},
		{"before", r.Before, validateCommand},
		{"run_first", r.RunFirst, validateCommand},
		{"paths", r.Paths, validateGlob},
		{"except", r.Except, validateGlob},
		{"containing", r.Containing, nil},
		{"unless_via", r.UnlessVia, validateCommand},
	} {
		if len(list.texts) > maxPatterns {
			return &KeyError{list.key, fmt.Sprintf("has more than %d entries; split the rule", maxPatterns)}
		}
		for _, text := range list.texts {
			if problem := problemWith(text, list.key == "forbid_regex", list.check); problem != "" {
				return &KeyError{list.key, problem}
			}
		}
	}
	return nil
}

func problemWith(text string, mayBeSpace bool, check func(string) error) string {
	switch {
	case text == "" || isBlank(text) && !mayBeSpace:
		return "has an empty entry; fill it in or remove it (only forbid_regex can match white space)"
	case len(text) > maxPattern:
		return fmt.Sprintf("has an entry longer than %d bytes; shorten it", maxPattern)
	case check != nil:
		if err := check(text); err != nil {
			return quote(text) + ": " + err.Error()
		}
	}
	return ""
}

func validateExpression(text string) error {
	e, err := parseExpression(text)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		fix := `put \ before a mark that is meant as it is, or use forbid for plain code`
		if strings.HasPrefix(fault.Expr, "(?") || fault.Code == syntax.ErrInvalidEscape {
			fix = `RE2 has no lookaround or backreference, so try a class such as [^(], or except`
		}
		return fmt.Errorf("%s at %s; %s", fault.Code, quote(fault.Expr), fix)
	} else if err != nil {
		return err
	}
	if matchesEmpty(e.tree) {
		return errors.New("it matches the empty string, and so needs no text at all; use + for *, or add a part that must be there")
	}
	if program, err := syntax.Compile(e.tree.Simplify()); err != nil || len(program.Inst) > maxProgram {
		return errors.New("it is too large to match quickly; lower its repeat counts or split it")
	}
	return nil
}

func validateModule(text string) error {
	if module := source.Module(text); module == "" || strings.ContainsAny(module, "* \t\n\"'{}(),") {
		return errors.New(`it is not a module's name; write the name alone, as in "lodash" or "os.path", which covers those below it`)
	}
	return nil
}

func validateCommand(text string) error {
	_, err := command.Parse(text)
	return err
}

func validateGlob(text string) error {
	if slices.Contains(strings.Split(strings.TrimPrefix(text, "!"), "/"), "..") {
		return errors.New(`a glob cannot leave the project with ".."; start it with ~/ to match from the home folder`)
	}
	for i := 0; i+1 < len(text); i++ {
		if text[i] == '\\' {
			if i++; source.WordEnd(text, i) > i && text[i] != '$' || strings.HasPrefix(text[i:], "**") {
				return errors.New(`folders are separated by / on every system; replace the \`)
			}
		}
	}
	_, err := parseGlob(text)
	return err
}
