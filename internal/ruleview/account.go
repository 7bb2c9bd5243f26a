package ruleview

import (
	"fmt"
	"slices"
	"strings"

	"worldmodel/internal/plural"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/rules"
	"worldmodel/internal/terminal"
)

// An account fits one screen.
const (
	maxAccountRules    = 8
	maxAccountFiles    = 4
	maxAccountProblems = 3
	accountWidth       = 110
)

// Account tells a new user what their files came to, and what to try next.
func Account(loaded rulefile.Loaded) string {
	var enforced [][]rules.Rule
	advice := 0
	for _, parts := range Whole(loaded.Rules()) {
		switch Level(parts[0]) {
		case "advice":
			advice++
		case string(rules.Muted):
		default:
			enforced = append(enforced, parts)
		}
	}
	paragraphs := []string{found(loaded, len(enforced), advice)}
	if len(enforced) > 0 {
		paragraphs = append(paragraphs, enforcedSample(enforced))
	}
	if slices.ContainsFunc(enforced, func(parts []rules.Rule) bool { return parts[0].Enforce == rules.Pushback }) {
		paragraphs = append(paragraphs, "A pushback stops the call once and quotes your sentence. If the agent repeats the call, you are asked;\nwhere nobody can be asked, it runs.\n")
	}
	if problems := loaded.Problems(); len(problems) > 0 {
		text := "To fix:\n"
		for _, problem := range problems[:min(len(problems), maxAccountProblems)] {
			text += "  " + problem.String() + "\n"
		}
		paragraphs = append(paragraphs, text+more(len(problems)-maxAccountProblems))
	}
	return strings.Join(append(paragraphs, nextSteps(enforced, advice)), "\n")
}

func found(loaded rulefile.Loaded, enforced, advice int) string {
	var names []string
	for _, file := range loaded.Files {
		if len(file.Rules) > 0 {
			names = append(names, terminal.Line(file.Shown))
		}
	}
	if len(names) == 0 {
		return "No rules found yet. world-model reads AGENTS.md, CLAUDE.md and their kin, and .world-model/rules.toml.\n"
	}
	if extra := len(names) - maxAccountFiles; extra > 1 {
		names = append(names[:maxAccountFiles], fmt.Sprint(extra, " more files"))
	}
	return fmt.Sprintf("Found in %s: %s enforced, and %d only advice.\n", strings.Join(names, ", "), plural.Count(enforced, "rule"), advice)
}

func enforcedSample(enforced [][]rules.Rule) string {
	var text strings.Builder
	for _, parts := range enforced[:min(len(enforced), maxAccountRules)] {
		r := parts[0]
		fmt.Fprintf(&text, "  %s\n", terminal.Clip(r.Source.String()+"  "+strings.Join(strings.Fields(r.Message), " "), accountWidth))
		fmt.Fprintf(&text, "      %s\n", terminal.Clip(Level(r)+" ["+r.ID+"]: "+strings.Join(Matches(parts), "; "), accountWidth))
		if r.Note != "" {
			fmt.Fprintf(&text, "      %s\n", terminal.Clip(r.Note, maxListed))
		}
	}
	return text.String() + more(len(enforced)-maxAccountRules)
}

func nextSteps(enforced [][]rules.Rule, advice int) string {
	var text strings.Builder
	step := func(command, does string) { fmt.Fprintf(&text, "  world-model %-28s  %s\n", command, does) }
	text.WriteString("Try next:\n")
	if len(enforced) == 0 {
		text.WriteString("  Write a sentence such as \"Never use `npm`.\" in AGENTS.md, or:\n")
		text.WriteString("  world-model rule add \"Use the logger.\" --forbid console.log\n")
	} else {
		step("why "+example(enforced), "see the verdict on a command or a file")
		step("rule backtest", "what each rule would have stopped in your history")
	}
	if i := slices.IndexFunc(enforced, func(parts []rules.Rule) bool { return parts[0].Origin == rules.Prose }); i >= 0 {
		step("rule confirm "+enforced[i][0].ID, "make a rule block for good (`rule mute` switches one off)")
	}
	if len(enforced)+advice > 0 {
		step("rule list", "every rule, and why a sentence is only advice")
	}
	step("doctor", "check that your agents call the hook")
	return text.String()
}

// example returns a command that one of the rules stops, as an argument that any shell reads the same.
func example(enforced [][]rules.Rule) string {
	for _, parts := range enforced {
		r := parts[0]
		if len(r.ForbidCommand) > 0 && len(r.Paths)+len(r.Containing) == 0 && !strings.ContainsAny(r.ForbidCommand[0], "\"$`\\!%*") {
			return `"` + terminal.Line(r.ForbidCommand[0]) + `"`
		}
	}
	return "FILE"
}

func more(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf("  and %d more\n", n)
}
