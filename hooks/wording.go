package hooks

import (
	"slices"
	"strconv"
	"strings"

	"worldmodel/internal/redact"
	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

// A verdict is short: a model that reads three places fixes the rest by itself.
const (
	maxRulesNamed  = 5
	maxPlacesNamed = 3
	maxMessage     = 1000
	maxPlace       = 240
	maxVerdict     = 3000
)

func denial(found []rules.Violation) string {
	return "world-model stopped this call; none of it ran.\n" + account(found) +
		"\nFollow the rule rather than work around it. If it cannot be followed, tell the user."
}

func pushback(found []rules.Violation) string {
	return "world-model stopped this call; none of it ran.\n" + account(found) +
		"\nFollow the instruction rather than work around it. Only if it does not apply here, or the user asked for exactly this, repeat the call unchanged."
}

func questionOnRepeat(found []rules.Violation) string {
	return "world-model stopped this call once, and the agent has repeated it. A yes lifts the rule for this conversation.\n" + account(found)
}

func noticeOfRepeat(rule rules.Rule, command string) string {
	return "world-model let a call run that the agent repeated against " + terminal.Flat(rule.Source.String()+": "+rule.Message, maxPlace) +
		" `" + command + " confirm " + rule.ID + "` makes that a firm rule; `" + command + " mute " + rule.ID + "` switches it off."
}

func question(found []rules.Violation) string {
	return "world-model: this call needs the user's approval.\n" + account(found)
}

func denialUntilAsked(found []rules.Violation, command string) string {
	return "world-model stopped this call, because it needs the user's approval.\n" + account(found) +
		"\nAsk the user. They can allow it for this conversation by typing `" + command + " allow " + found[0].Rule.ID + "`."
}

func warning(found []rules.Violation) string {
	return "world-model let this call run, but it goes against a rule.\n" + account(found)
}

func undoing(found []rules.Violation) string {
	return "world-model: this call has run, and what it wrote breaks a rule.\n" + account(found) +
		"\nUndo that in those places, and leave the rest of each file as it is. If a script or template wrote it, mend that and run it again. " +
		"If the user wrote it meanwhile, or the rule cannot be followed, leave it and tell them."
}

// account names each rule once, with where it is written and the places that break it.
func account(found []rules.Violation) string {
	var paragraphs []string
	size := 0
	for len(found) > 0 && len(paragraphs) < maxRulesNamed && size < maxVerdict {
		rule := found[0].Rule
		var same, others []rules.Violation
		for _, violation := range found {
			if violation.Rule.ID == rule.ID && violation.Rule.Source == rule.Source {
				same = append(same, violation)
			} else {
				others = append(others, violation)
			}
		}
		paragraph := "Rule " + rule.ID + " (" + rule.Source.String() + "): " + terminal.Flat(rule.Message, maxMessage)
		if rule.Note != "" {
			paragraph += " (" + terminal.Flat(rule.Note, maxPlace) + ")"
		}
		paragraph += placesOf(same)
		paragraphs, size, found = append(paragraphs, paragraph), size+len(paragraph), others
	}
	if more := len(ruleIDs(found)); more > 0 {
		paragraphs = append(paragraphs, "And "+strconv.Itoa(more)+" more.")
	}
	return strings.Join(paragraphs, "\n")
}

func placesOf(found []rules.Violation) string {
	var text strings.Builder
	for _, violation := range found[:min(len(found), maxPlacesNamed)] {
		where := whereIs(violation)
		if strings.Contains(violation.What, "`"+where+"`") {
			where = "" // a rule about the file itself has named it
		} else if where != "" {
			where += ": "
		}
		text.WriteString("\n  " + terminal.Flat(where+"this call "+redact.Text(violation.What), maxPlace))
	}
	if more := len(found) - maxPlacesNamed; more > 0 {
		text.WriteString("\n  and " + strconv.Itoa(more) + " more")
	}
	return text.String()
}

// whereIs gives "src/a.ts:12", or the path alone where no line is known.
func whereIs(v rules.Violation) string {
	if v.Line > 0 {
		return v.Path + ":" + strconv.Itoa(v.Line)
	}
	return v.Path
}

func ruleIDs(found []rules.Violation) []string {
	ids := make([]string, len(found))
	for i, violation := range found {
		ids[i] = violation.Rule.ID
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
