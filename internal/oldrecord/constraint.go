package oldrecord

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/instructions"
	"worldmodel/internal/learned"
	"worldmodel/internal/orders"
	"worldmodel/internal/project"
	"worldmodel/internal/rules"
	"worldmodel/internal/source"
)

// The severities.
const (
	Error   = "error"
	Warning = "warning"
	Info    = "info"
)

const (
	// UserPreference is the one constraint in which the old tool put every correction that it had no name for.
	UserPreference = "user_preference"
	// deniedAfter is the count from which it denied an error.
	deniedAfter = 3
)

// Constraint is a rule as the old tools show one.
type Constraint struct {
	Name        string    `json:"rule_name"`
	Type        string    `json:"type"`
	Description string    `json:"description"`
	Severity    string    `json:"severity"`
	Count       int       `json:"violation_count"`
	Examples    []Example `json:"examples"`

	ID           string `json:"-"`
	Pattern      string `json:"-"` // of files, as the old tool wrote it; several are joined with commas
	CreatedAt    Time   `json:"-"`
	LastViolated Time   `json:"-"`
}

// Example is what an agent wrote, and what a person made of it.
type Example struct {
	Incorrect string `json:"incorrect"`
	Correct   string `json:"correct"`

	// These are of the correction that gave it, where that is known.
	File, Reasoning, Session string `json:"-"`
	At                       Time   `json:"-"`
}

// ConstraintOf shows a rule as it is in force. Stored is its record if it was learned, and otherwise the zero value.
func ConstraintOf(rule rules.Rule, stored learned.Rule) Constraint {
	c := Constraint{
		ID: rule.ID, Name: rule.ID, Type: cmp.Or(stored.Constraint.Type, typeOf(rule)), Description: rule.Message, Count: stored.Times,
		Examples: []Example{}, Pattern: strings.Join(rule.Paths, ", "), CreatedAt: Time{stored.At}, LastViolated: Time{stored.Constraint.LastViolated},
	}
	if isNamed := rule.Origin == rules.Written || stored.Constraint.Type != ""; !isNamed && slices.Equal(rule.Forbid, []string{"console.log"}) {
		c.Name = "no-console"
	} else if !isNamed && (slices.Equal(rule.Forbid, []string{"var"}) || slices.Equal(rule.ForbidRegex, builtIn("no-var").ForbidRegex)) {
		c.Name = "no-var"
	}
	switch {
	case rule.IsAdvice():
		c.Severity = cmp.Or(stored.Constraint.Severity, Info)
	case rule.Level() == rules.Block, rule.Origin == rules.Correction, rule.Origin == rules.Edits, rule.Origin == rules.Agent:
		c.Severity = Error
	default:
		c.Severity = cmp.Or(stored.Constraint.Severity, Warning)
	}
	for _, e := range stored.Evidence {
		if example := (Example{Incorrect: e.Before, Correct: e.After}); e.Before+e.After != "" && !slices.Contains(c.Examples, example) {
			c.Examples = append(c.Examples, example)
		}
	}
	if len(c.Examples) == 0 {
		good := append(slices.Clone(rule.Good), "")
		for i, bad := range rule.Bad {
			c.Examples = append(c.Examples, Example{Incorrect: bad, Correct: good[min(i, len(good)-1)]})
		}
	}
	return c
}

func typeOf(rule rules.Rule) string {
	switch {
	case len(rule.Before) > 0:
		return "testing"
	case len(rule.ForbidImport)+len(rule.ForbidWrite)+len(rule.ForbidRead) > 0:
		return "architecture"
	case len(rule.Forbid)+len(rule.ForbidRegex) > 0:
		return "linting"
	}
	return "style"
}

// wasDenied is false for user_preference, whose count is that of all its examples together.
func (c Constraint) wasDenied() bool {
	return c.Severity == Error && c.Count >= deniedAfter && !strings.HasPrefix(c.Name, UserPreference)
}

func builtIn(name string) rules.Rule { return instructions.WithBuiltInMatch(rules.Rule{ID: name}) }

// Rules returns what a constraint becomes, ready to be stored. Each rule's id is made of the constraint's name.
// Only an example that is safe to forbid is enforced; without one the rule is advice.
func (c Constraint) Rules(ctx context.Context, p project.Project, env project.Env, roots Roots) (all []learned.Rule) {
	parts := []Constraint{c}
	if c.Name == UserPreference && len(c.Examples) > 0 {
		parts = c.split(roots)
	}
	for _, part := range parts {
		all = append(all, part.enforced(prover{ctx, p, env}, roots)...)
	}
	return all
}

// split gives each distinct example its own reason, count and files.
func (c Constraint) split(roots Roots) (parts []Constraint) {
	first, _ := roots.File(c.Pattern)
	for i, e := range c.Examples {
		part := c
		file, isInside := roots.File(cmp.Or(e.File, c.Pattern))
		part.Name = UserPreference + "-" + fingerprint.Of(e.Incorrect, path.Ext(file))[:6]
		if at := slices.IndexFunc(parts, func(p Constraint) bool { return p.Name == part.Name }); at >= 0 {
			parts[at].Examples = append(parts[at].Examples, e)
			parts[at].Count = max(parts[at].Count, len(parts[at].Examples))
			if parts[at].Pattern != cmp.Or(e.File, c.Pattern) && isInside && !isPlainWord(e.Incorrect) {
				parts[at].Pattern = wider(parts[at].Pattern, roots.likeFiles(file))
			}
			continue
		}
		part.Examples, part.Count, part.CreatedAt, part.Description = []Example{e}, 1, cmp.Or(e.At, c.CreatedAt), e.Reasoning
		if i == len(c.Examples)-1 { // the old tool kept the last description
			part.Description = cmp.Or(e.Reasoning, c.Description)
		}
		switch part.Pattern = cmp.Or(e.File, c.Pattern); {
		case file == first && c.Count >= deniedAfter: // it was denied there, and nowhere else
			part.Count = c.Count
		case isInside && !isPlainWord(e.Incorrect) && !strings.ContainsAny(file, "*?"):
			part.Pattern = roots.likeFiles(file)
		}
		parts = append(parts, part)
	}
	return parts
}

// likeFiles is an old pattern for the files of one's kind in its top folder.
func (r Roots) likeFiles(file string) string {
	file = strings.TrimPrefix(file, r.Base+"/")
	folders := strings.Split(file, "/")
	depth := min(1, len(folders)-1)
	if len(folders) > 2 && source.Listed("packages apps services crates libs modules", folders[0]) {
		depth++
	}
	if path.Ext(file) == "" {
		return file
	}
	return path.Join(path.Join(folders[:depth]...), "**", "*"+path.Ext(file))
}

// wider covers two patterns whose files have one ending.
func wider(a, b string) string {
	if a == b || !strings.Contains(a, "*") && strings.Contains(Slashed(a), strings.Split(b, "*")[0]) {
		return b
	}
	return "**/" + path.Base(b)
}

func (c Constraint) enforced(prove prover, roots Roots) (all []learned.Rule) {
	const maxName = 80
	name := strings.ToValidUTF8(instructions.Slug(label(c.Name)), "")
	if name == "" || len(name) > maxName {
		name = "imported-" + fingerprint.Of(c.ID, c.Name)[:6]
	}
	base := rules.Rule{ID: name, Message: strings.TrimSpace(c.Description), Origin: rules.Review}
	if c.Severity == Error {
		base.Origin = rules.Correction
	}
	doubt, isInside := "", false
	if base.Paths, isInside = roots.globs(c.Pattern); !isInside || (rules.Rule{ID: "a", Message: "a", Paths: base.Paths}).Validate() != nil {
		base.Paths, doubt = nil, "its files, "+c.Pattern+", are not known in this project"
	}
	inCode, inText := prove.forbidding(instructions.WithBuiltInMatch(base), c)
	if !inText.IsAdvice() {
		if inCode.IsAdvice() {
			return []learned.Rule{c.record(inText, doubt)}
		}
		inText.ID += "-text"
		all = append(all, c.record(inText, doubt))
	}
	return append([]learned.Rule{c.record(inCode, doubt)}, all...)
}

// record gives a rule its message, its state and its evidence.
func (c Constraint) record(rule rules.Rule, doubt string) learned.Rule {
	const maxEvidence = 10
	switch {
	case rule.Message != "":
	case len(rule.Forbid) > 0 && len(rule.Good) > 0:
		rule.Message = "Use `" + rule.Good[0] + "`, not `" + rule.Forbid[0] + "`."
	case len(rule.Forbid) > 0:
		rule.Message = "Do not use `" + rule.Forbid[0] + "`."
	case rule.IsAdvice():
		doubt = cmp.Or(doubt, "it has neither a reason nor an example that can be forbidden")
		fallthrough
	default:
		rule.Message = "The constraint " + rule.ID + " of World Model MCP"
	}
	r := learned.Rule{
		Rule: learned.Fitted(rule), State: learned.Active, Times: max(c.Count, 0), At: c.CreatedAt.UTC(),
		Constraint: learned.Constraint{Type: label(cmp.Or(c.Type, "style")), Severity: label(c.Severity), LastViolated: c.LastViolated.Time},
	}
	wording := slices.Concat([]string{rule.Message, strings.ReplaceAll(rule.ID, "-", " ")}, r.Rule.Good)
	if why := orders.In(strings.Join(wording, " .\n")); why != "" {
		doubt = why
	}
	if doubt != "" {
		r.State, r.Why = learned.Proposed, learned.Line(doubt)
	}
	examples := c.Examples
	if len(examples) == 0 {
		examples = []Example{{}}
	}
	for _, e := range examples {
		evidence := learned.Evidence{
			Occasion: label(c.ID) + "/" + strconv.Itoa(len(r.Evidence)), At: cmp.Or(e.At, c.CreatedAt).Time, Session: knownSession(e.Session),
			Quote: e.Reasoning, Before: e.Incorrect, After: e.Correct,
		}.Fitted()
		isRepeated := slices.ContainsFunc(r.Evidence, func(had learned.Evidence) bool { return had.Before == evidence.Before && had.After == evidence.After })
		if !isRepeated && len(r.Evidence) < maxEvidence {
			r.Evidence = append(r.Evidence, evidence)
		}
	}
	return r
}
