package rulefile

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"

	"worldmodel/internal/rules"
)

const maxIDLength = 100

// assignIDs leaves each entry with an id that no other has.
func assignIDs(entries []*entry) {
	owners := map[string]*entry{}
	for _, e := range entries {
		if problem := idProblem(e.rule.ID); problem != "" {
			e.faults, e.rule.ID = append(e.faults, fault{"id", problem}), ""
		}
		if _, taken := owners[e.rule.ID]; !taken && e.rule.ID != "" {
			owners[e.rule.ID] = e
		}
	}
	repeats := map[string]int{}
	for _, e := range entries {
		id := e.rule.ID
		if id == "" {
			id = deriveID(e.rule, owners)
		} else if first := owners[id]; first == e {
			continue
		} else {
			e.faults = append(e.faults, fault{"id", fmt.Sprintf("the rule on line %d has the id %s too; give each its own", first.block.line, quoted(id))})
		}
		for e.rule.ID = id; owners[e.rule.ID] != nil; {
			repeats[id]++
			e.rule.ID = fmt.Sprintf("%s-%d", id, repeats[id]+1)
		}
		owners[e.rule.ID] = e
	}
}

func idProblem(id string) string {
	if utf8.RuneCountInString(id) > maxIDLength || strings.ContainsAny(id, "\n\t") {
		return fmt.Sprintf("id is not one line of at most %d characters; shorten it", maxIDLength)
	}
	if err := (rules.Rule{ID: id, Message: "none"}).Validate(); id != "" && err != nil {
		return err.Error()
	}
	return ""
}

// deriveID goes by the message alone where it can, so that the id outlives a change to what the rule matches.
func deriveID(r rules.Rule, owners map[string]*entry) string {
	if id := digest(r.Message); owners[id] == nil {
		return id
	}
	r.Source = rules.Source{}
	return digest(render(r, "rule", false))
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "r" + hex.EncodeToString(sum[:4])[:7]
}
