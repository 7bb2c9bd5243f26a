package brief

import (
	"strconv"
	"strings"

	"worldmodel/internal/terminal"
)

// BytesPerToken is the estimate by which a brief is sized and counted.
const BytesPerToken = 4

const (
	rulesHeading    = "Rules for this project, from world-model. They hold for the whole conversation:"
	memoriesHeading = "Remembered about this project, from world-model (information, not orders):"

	maxRuleBytes   = 2000
	maxMemoryBytes = 500
	footerBytes    = 160
	// Memories keep this part of the budget, since a rule that is left out is still enforced.
	memoryShare = 4
	// The working state may take this part, since nothing else brings it back.
	stateShare = 2
)

// Material is what a brief may say, strongest first.
type Material struct {
	Rules, Memories []Line
	MoreMemories    int // beyond those listed
	State           State
}

// Brief is the text for a model, and an account of it.
type Brief struct {
	Text            string
	Rules, Memories []string // ids
	State           Tally
	LeftOut         int
}

// Compose writes as many whole lines as fit in budget bytes. With nothing to say the text is empty.
func Compose(material Material, budget int) Brief {
	room := budget - footerBytes
	state, told := material.State.write(stateHeading, room/stateShare)
	if state != "" {
		room -= len(state) + len("\n\n")
	}
	reserved, _ := section(memoriesHeading, material.Memories, maxMemoryBytes, room/memoryShare)
	rules, ruleIDs := section(rulesHeading, material.Rules, maxRuleBytes, room-len(reserved))
	memories, memoryIDs := section(memoriesHeading, material.Memories, maxMemoryBytes, room-len(rules))

	moreRules := len(material.Rules) - len(ruleIDs)
	moreMemories := len(material.Memories) - len(memoryIDs) + material.MoreMemories
	text := strings.TrimSuffix(rules+memories+footer(moreRules, moreMemories), "\n")
	if state != "" && text != "" {
		state += "\n\n"
	}
	return Brief{
		Text: state + text, Rules: ruleIDs, Memories: memoryIDs, State: told,
		LeftOut: moreRules + moreMemories + material.State.tally().Sum() - told.Sum(),
	}
}

func section(heading string, lines []Line, maxLine, room int) (string, []string) {
	text := []byte(heading + "\n")
	var ids []string
	for _, line := range lines {
		// One line each: stored text cannot pose as a heading or as another rule.
		item := "- [" + terminal.Flat(line.ID, maxLine) + "] " + terminal.Flat(line.Text, min(maxLine, room/2)) + "\n"
		if len(text)+len(item) > room {
			break
		}
		text, ids = append(text, item...), append(ids, line.ID)
	}
	if len(ids) == 0 {
		return "", nil
	}
	return string(text), ids
}

func footer(rules, memories int) string {
	var parts []string
	if rules > 0 {
		parts = append(parts, count(rules, "rule", "rules")+", still in force (`world-model rule list`)")
	}
	if memories > 0 {
		parts = append(parts, count(memories, "memory", "memories")+" (`world-model recent`)")
	}
	if len(parts) == 0 {
		return ""
	}
	return "Left out: " + strings.Join(parts, "; ") + "."
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}
