package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/terminal"
)

// removals are the flags of edit that take something from a memory.
type removals struct {
	tags, links, alternatives []string
	pin, due                  bool
}

// apply works on copies of the lists, since edit compares the memory with what it was.
func (r removals) apply(m *memory.Memory) {
	m.Tags = slices.DeleteFunc(slices.Clone(m.Tags), func(tag string) bool {
		return slices.ContainsFunc(r.tags, func(named string) bool { return strings.EqualFold(strings.TrimPrefix(named, "#"), tag) })
	})
	m.Links = slices.DeleteFunc(slices.Clone(m.Links), func(link memory.Link) bool {
		return slices.Contains(r.links, link.To) || slices.Contains(r.links, string(link.Type)+":"+link.To)
	})
	m.Alternatives = slices.DeleteFunc(slices.Clone(m.Alternatives), func(option string) bool { return slices.Contains(r.alternatives, option) })
	m.Pinned = m.Pinned && !r.pin
	if r.due {
		m.Due = time.Time{}
	}
}

func newEditCommand(a *app) *cobra.Command {
	var asJSON bool
	var remove removals
	cmd := &cobra.Command{
		Use:   "edit ID [TEXT]",
		Short: "Correct a memory in place",
		Long: "Correct a memory's text or details. It keeps its id, and `show` has what it said before. An empty value clears a field.\n" +
			"If the old text was once true, remember the new value instead, so that `recall --as-of` has both.",
		Example: "  world-model edit 05bsakbx \"The dev server listens on port 8080, over HTTPS\"\n" +
			"  world-model edit 05bsakbx --pin --tag dev --link depends_on:q5sb586y",
		Args: needs("the id of a memory", false),
	}
	details := addDetailFlags(cmd)
	cmd.Flags().BoolVar(&remove.pin, "unpin", false, "take back --pin")
	cmd.Flags().StringSliceVar(&remove.tags, "untag", nil, "remove a `tag`")
	cmd.Flags().StringSliceVar(&remove.links, "unlink", nil, "remove the links to an `id`")
	cmd.Flags().StringArrayVar(&remove.alternatives, "drop-alternative", nil, "remove an `option`")
	cmd.Flags().BoolVar(&remove.due, "no-due", false, "take back --due")
	addJSONFlag(cmd, &asJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		text, err := a.textOf(args[1:])
		if err != nil {
			return err
		}
		return a.revise(cmd, asJSON, "Edited", func(w *store.Writer, found project.Project) (store.Revised, error) {
			return w.Revise("edit", byCommand, args[0], func(m *memory.Memory) error {
				before := *m
				if len(args) > 1 && text != m.Text {
					m.Text, m.Confirmer = text, "" // what was confirmed is the old text
				}
				remove.apply(m)
				if err := a.setDetails(details, found, m); err != nil {
					return err
				}
				*m, err = m.CompletedSince(before)
				// Pinning or tagging a stale memory does not say that it is still true.
				if len(args) > 1 || m.File != before.File || m.Equal(before) {
					*m = m.Anchored(found.Root)
				}
				if m.IsFix() != before.IsFix() || m.File != before.File {
					m.FixLines = m.LinesOfFix(found.Root)
				}
				if !cmd.Flags().Changed("confirmer") && m.OrdersBeyond(before) != "" {
					m.Confirmer = "" // nobody has confirmed these words
				}
				return err
			})
		})
	}
	return cmd
}

func newFeedbackCommands(a *app) []*cobra.Command {
	return []*cobra.Command{
		newFeedbackCommand(a, "promote", "Promoted", 1, "Say that a memory is useful: it ranks higher, and never fades"),
		newFeedbackCommand(a, "demote", "Demoted", -1, "Say that a memory is in the way: it ranks lower"),
	}
}

func newFeedbackCommand(a *app, name, done string, step int, short string) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     name + " ID",
		Short:   short,
		Long:    fmt.Sprintf("%s.\nIt counts up to %d times, and promote and demote cancel each other.", short, memory.MaxFeedback),
		Example: "  world-model " + name + " 05bsakbx",
		Args:    needs("the id of one memory", true),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.revise(cmd, asJSON, done, func(w *store.Writer, _ project.Project) (store.Revised, error) {
				return w.Rate(args[0], byCommand, step)
			})
		},
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

// revise makes a change to one memory, and prints the memory as it then is.
func (a *app) revise(cmd *cobra.Command, asJSON bool, done string, change func(*store.Writer, project.Project) (store.Revised, error)) error {
	found, err := a.project()
	if err != nil {
		return err
	}
	var result store.Revised
	if err := a.write(cmd.Context(), found.Store, func(w *store.Writer) (err error) {
		result, err = change(w, found)
		return err
	}); err != nil {
		return err
	}
	if asJSON {
		return a.printMemoryJSON(result.Memory)
	}
	const shown = 200
	if !result.Changed {
		done = "Nothing changes for"
	}
	fmt.Fprintf(a.stdout, "%s %s: %s\n", done, terminal.Line(result.Memory.ID), result.Memory.Shown().Line(shown))
	if result.Memory.IsHeld() {
		fmt.Fprintf(a.stdout, "It waits in `world-model review`: %s.\n", terminal.Line(result.Memory.HeldBecause))
	}
	return nil
}
