package agenda

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/brief"
	"worldmodel/internal/git"
	"worldmodel/internal/memory"
	"worldmodel/internal/project"
	"worldmodel/internal/store"
	"worldmodel/internal/sysfile"
	"worldmodel/internal/terminal"
)

const maxTopic = 200

// Grant stores the reminders that a message asks for. One that is there already is not made again.
func Grant(ctx context.Context, p project.Project, message brief.Wish) (granted []brief.Granted, err error) {
	now := message.Now.Local()
	var reminders []memory.Memory
	for _, w := range wishesIn(message.Text, now) {
		m := memory.Memory{
			Text: w.text, Kind: memory.Reminder, At: now.UTC(), AssertedBy: message.Harness, Confirmer: memory.ByUser,
			Evidence: []memory.Evidence{{Session: message.Session}},
		}
		if m.Due, m.File = w.due.UTC().Truncate(time.Second), fileNamed(ctx, p, message.Dir, w.subject); m.File == "" {
			m.Topic = terminal.Flat(w.subject, maxTopic)
		}
		reminders = append(reminders, m)
	}
	if len(reminders) == 0 {
		return nil, nil
	}
	err = store.Write(ctx, p.Store, func(w *store.Writer) error {
		for _, m := range reminders {
			m, err := add(w, m)
			if err != nil {
				return err
			}
			text := terminal.Flat(m.Text, maxTopic)
			granted = append(granted, brief.Granted{
				Line:   brief.Line{ID: m.ID, Text: text + " (" + Trigger(m) + ")"},
				Notice: "world-model will remind you " + Trigger(m) + ": " + text + ". `" + message.Command + " undo " + m.ID + "` takes that back.",
			})
		}
		return nil
	})
	return granted, err
}

func add(w *store.Writer, m memory.Memory) (memory.Memory, error) {
	open, err := w.Listed(memory.OfKind(memory.Reminder), brief.DigestSize)
	if err != nil {
		return m, err
	}
	m, _ = m.Redacted()
	if i := slices.IndexFunc(open, func(other memory.Memory) bool {
		return memory.SameText(m.Text, other.Text) && m.File == other.File && m.Topic == other.Topic && m.Due.Sub(other.Due).Abs() < time.Minute
	}); i >= 0 {
		return open[i], nil
	}
	stored, err := w.Apply("remember", m.AssertedBy, m)
	if err != nil {
		return m, err
	}
	return stored[0], nil
}

// fileNamed returns "" for a subject that is rather a topic, such as billing, CI/CD or Node.js.
func fileNamed(ctx context.Context, p project.Project, dir, subject string) string {
	file, err := memory.FileIn(p.Root, dir, subject)
	hasFolder, hasEnding := strings.Contains(subject, "/"), path.Ext(subject) != ""
	if err != nil || file == "" || file == "." {
		return ""
	}
	full := filepath.Join(p.Root, file)
	if sysfile.Exists(full) && (hasFolder || !sysfile.IsDir(full)) {
		return file
	}
	if !hasEnding || strings.Contains(subject, " ") {
		return ""
	}
	output, _ := git.Output(ctx, p.Root, "ls-files", "-z", "--", "*/"+subject) // outside git it is not found
	if found := git.Names(output); len(found) == 1 {
		return found[0]
	}
	if hasFolder {
		return file
	}
	return ""
}
