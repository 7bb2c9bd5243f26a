package brief_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"worldmodel/internal/brief"
)

func TestABriefFitsAndAccountsForEveryLine(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	lines := func(prefix string) []brief.Line {
		made := make([]brief.Line, dice.IntN(3)*dice.IntN(60))
		for i := range made {
			made[i] = brief.Line{ID: fmt.Sprint(prefix, i), Text: strings.Repeat("é字 x\n", 1+dice.IntN(1+dice.IntN(600)))}
		}
		return made
	}
	for range 300 {
		material, budget := brief.Material{Rules: lines("r"), Memories: lines("m"), MoreMemories: dice.IntN(2) * 1_000_000}, 400+dice.IntN(9000)
		got := brief.Compose(material, budget)
		listed, all := len(got.Rules)+len(got.Memories), len(material.Rules)+len(material.Memories)+material.MoreMemories
		switch {
		case len(got.Text) > budget || !utf8.ValidString(got.Text):
			t.Fatalf("%d bytes for a budget of %d, or a cut character", len(got.Text), budget)
		case strings.Count(got.Text, "\n- [") != listed || listed+got.LeftOut != all:
			t.Fatalf("%d listed and %d left out of %d:\n%s", listed, got.LeftOut, all, got.Text)
		case (got.Text == "") != (all == 0) || strings.Contains(got.Text, "Left out") != (got.LeftOut > 0):
			t.Fatalf("with %d lines, %d left out: %q", all, got.LeftOut, got.Text)
		case len(material.Rules) > 0 && (len(got.Rules) == 0 || got.Rules[len(got.Rules)-1] != material.Rules[len(got.Rules)-1].ID):
			t.Fatalf("not the strongest rules: %v", got.Rules)
		}
	}
}
