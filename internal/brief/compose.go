package brief

import (
	"slices"
	"strings"

	"worldmodel/internal/plural"
	"worldmodel/internal/terminal"
)

// BytesPerToken is the estimate by which a brief is sized and counted.
const BytesPerToken = 4

// EarlierSubject heads the memories that are told again.
const EarlierSubject = "Remembered, and bore on this conversation before"

const (
	rulesHeading    = "Rules for this project, from world-model. They hold for the whole conversation:"
	memoriesHeading = "Remembered about this project" + asData

	maxRuleBytes   = 2000
	maxPinnedBytes = 1000
	maxMemoryBytes = 500
	footerBytes    = 170
	// Memories keep this part of the budget, and pinned ones that, since a rule that is left out is still enforced.
	memoryShare, pinnedShare = 4, 2
	// The working state may take this part, since nothing else brings it back.
	stateShare = 2
)

// Material is what a brief may say, strongest first.
type Material struct {
	Rules, Memories []Line
	Pinned          int    // of the first Memories
	Earlier         []Line // the memories that bore on the conversation
	MoreMemories    int    // beyond those listed
	State           State
}

// Brief is the text for a model, and an account of it.
type Brief struct {
	Text                   string
	Rules, Memories        []string // ids
	State                  Tally
	LeftOut, PinnedLeftOut int
}

// Compose writes as many whole lines as fit in budget bytes. With nothing to say the text is empty.
func Compose(material Material, budget int) Brief {
	room := budget - footerBytes
	state, told := material.State.write(stateHeading, room/stateShare)
	if state != "" {
		room -= len(state) + len("\n\n")
	}
	reserved, _ := material.memories(len(material.Memories), room/memoryShare)
	pinned, _ := material.memories(material.Pinned, room/pinnedShare)
	allPinned, _ := material.memories(material.Pinned, room)
	earlier, earlierCount := Block(EarlierSubject, material.Earlier, min(room/memoryShare, room-len(allPinned)-len("\n\n")))
	if earlier != "" {
		room -= len(earlier) + len("\n\n")
	}
	forRules := room - max(len(reserved), len(pinned))
	rules, ruleIDs := section(rulesHeading, material.Rules, forRules, func(i int) string {
		// One line each: stored text cannot pose as a heading or as another rule.
		return "- [" + terminal.Flat(material.Rules[i].ID, maxRuleBytes) + "] " + terminal.Flat(material.Rules[i].Text, min(maxRuleBytes, forRules/2)) + "\n"
	})
	memories, memoryIDs := material.memories(len(material.Memories), room-len(rules))

	moreRules, morePinned := len(material.Rules)-len(ruleIDs), max(0, material.Pinned-len(memoryIDs))
	for _, line := range material.Earlier[:earlierCount] {
		memoryIDs = append(memoryIDs, line.ID)
	}
	moreMemories := len(material.Memories) + len(material.Earlier) - len(memoryIDs) + material.MoreMemories
	text := strings.TrimSuffix(rules+memories+footer(moreRules, morePinned, moreMemories-morePinned), "\n")
	return Brief{
		Text:  strings.Join(slices.DeleteFunc([]string{state, earlier, text}, func(part string) bool { return part == "" }), "\n\n"),
		Rules: ruleIDs, Memories: memoryIDs, State: told,
		LeftOut: moreRules + moreMemories + material.State.tally().Sum() - told.Sum(), PinnedLeftOut: morePinned,
	}
}

func (m Material) memories(count, room int) (string, []string) {
	return section(memoriesHeading, m.Memories[:count], room, func(i int) string {
		if i < m.Pinned {
			return dataLine(m.Memories[i], min(maxPinnedBytes, room/2))
		}
		return dataLine(m.Memories[i], min(maxMemoryBytes, room/2))
	})
}

func section(heading string, lines []Line, room int, write func(i int) string) (string, []string) {
	text := []byte(heading + "\n")
	var ids []string
	for i, line := range lines {
		item := write(i)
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

func footer(rules, pinned, memories int) string {
	var parts []string
	if rules > 0 {
		parts = append(parts, plural.Count(rules, "rule")+", still in force (`world-model rule list`)")
	}
	if pinned > 0 {
		parts = append(parts, plural.Count(pinned, "pinned memory")+" (`world-model recent --pinned`)")
	}
	if memories > 0 {
		parts = append(parts, plural.Count(memories, "memory")+" (`world-model recall WORDS`)")
	}
	if len(parts) == 0 {
		return ""
	}
	return "Left out: " + strings.Join(parts, "; ") + "."
}
