package store

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"worldmodel/internal/fingerprint"
	"worldmodel/internal/learned"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/kv"
)

const ruleIDPath = "learned_rule.rule.id"

// Absorbed is what one store took from another.
type Absorbed struct {
	Added int `json:"added"`
	Rules int `json:"learned_rules"`
	Known int `json:"known"`
	// The new ids of those whose own meant something else in the store, by the old.
	NewIDs     map[string]string `json:"new_ids"`
	NewRuleIDs map[string]string `json:"new_rule_ids"`
}

// Absorb imports the export of another store, which it only reads. A new id follows from the old one and the content,
// so a second run adds nothing. With dryRun it only counts.
func Absorb(ctx context.Context, from, into project.Store, who string, dryRun bool) (Absorbed, error) {
	result := Absorbed{NewIDs: map[string]string{}, NewRuleIDs: map[string]string{}}
	exported, renamed := newScratch(), newScratch()
	defer exported.close()
	defer renamed.close()
	if err := Peek(ctx, from, func(r *Reader) error { return r.export(exported) }); err != nil {
		return result, err
	}
	err := Peek(ctx, into, func(r *Reader) error { return r.planAbsorbing(exported, &result) })
	if err != nil || dryRun {
		return result, err
	}
	if err := exported.eachLine(func(line string) error {
		_, err := fmt.Fprintln(renamed, result.rename(line))
		return err
	}); err != nil {
		return result, err
	}
	input, err := renamed.content()
	if err != nil {
		return result, err
	}
	imported, err := Import(ctx, into, input, who)
	result.Added, result.Rules, result.Known = imported.Added, imported.Rules, imported.Known
	return result, err
}

func (r *Reader) planAbsorbing(exported *scratch, result *Absorbed) error {
	had, err := r.Learned()
	if err != nil {
		return err
	}
	patterns := map[string]string{}
	for _, rule := range had {
		patterns[rule.Rule.ID] = rule.Meaning()
	}
	return r.view(func(tx kv.Reader) error {
		return exported.eachLine(func(line string) error {
			if fields := gjson.GetMany(line, "id", "text"); fields[1].Exists() {
				return result.place(fields[0].Str, fields[1].Str, &result.Added, result.NewIDs, func(id string) (taken, same bool, err error) {
					row, err := memory.Get(tx, id)
					if errors.Is(err, kv.ErrNotFound) {
						return false, false, nil
					}
					return true, memory.SameText(row.Text, fields[1].Str), err
				})
			}
			rule, err := learned.Parse([]byte(line))
			if err != nil {
				return err
			}
			own := rule.Meaning()
			return result.place(rule.Rule.ID, own, &result.Rules, result.NewRuleIDs, func(id string) (taken, same bool, err error) {
				return patterns[id] != "", patterns[id] == own, nil
			})
		})
	})
}

// place finds the first id for a line that is free, or that has its content already, and counts the line.
func (a *Absorbed) place(old, content string, added *int, newIDs map[string]string, look func(id string) (taken, same bool, err error)) error {
	for variant, id := 0, old; ; variant++ {
		switch taken, same, err := look(id); {
		case err != nil:
			return err
		case !taken:
			*added++
			return nil
		case same:
			a.Known++
			return nil
		}
		id = fingerprint.Of(old, content, strconv.Itoa(variant))
		newIDs[old] = id
	}
}

// rename changes a line's id and those that it refers to, and leaves all other bytes alone.
func (a *Absorbed) rename(line string) string {
	newIDs, paths := a.NewRuleIDs, []string{ruleIDPath}
	if gjson.Get(line, "text").Exists() {
		newIDs, paths = a.NewIDs, []string{"id", "superseded_by"}
		for i := range gjson.Get(line, "links.#").Int() {
			paths = append(paths, fmt.Sprintf("links.%d.to", i))
		}
	}
	for _, path := range paths {
		if id, changes := newIDs[gjson.Get(line, path).Str]; changes {
			line, _ = sjson.Set(line, path, id) // the path has just been read
		}
	}
	return line
}

func (s *scratch) eachLine(visit func(line string) error) (err error) {
	var lines *bufio.Scanner
	for lines, err = s.lines(); err == nil && lines.Scan(); {
		err = visit(lines.Text())
	}
	return errors.Join(err, lines.Err())
}
