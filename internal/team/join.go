package team

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"worldmodel/internal/atomicfile"
	"worldmodel/internal/config"
	"worldmodel/internal/project"
	"worldmodel/internal/rulefile"
	"worldmodel/internal/store"
	"worldmodel/internal/team/feed"
	"worldmodel/kv"
	"worldmodel/kv/pgkv"
)

// Joining is what the user asks for.
type Joining struct {
	URL    string // "" for the one that this project has in the user's config
	ID     string // "" to have the project's worked out
	DryRun bool
}

// Joined is what joining did or, in a dry run, the most that it would.
type Joined struct {
	Address string `json:"address"`
	Project string `json:"project_id"`
	DryRun  bool   `json:"dry_run"`
	Exchanged

	keepsPassword string // in this file
}

// Join changes nothing unless the database answers. After that the clone is a member, even if the first exchange fails.
func Join(ctx context.Context, p project.Project, env project.Env, request Joining) (Joined, error) {
	m, from, err := resolve(ctx, p, env, request)
	if err != nil {
		return Joined{}, err
	}
	joined := Joined{Address: shownAddress(m.URL), Project: m.Project, DryRun: request.DryRun}
	if request.DryRun {
		joined.Exchanged, err = m.preview(ctx)
		return joined, err
	}
	if err := m.register(ctx, from); err != nil {
		return joined, err
	}
	if err := errors.Join(p.Store.Create(), os.MkdirAll(p.Store.Team(), 0o700)); err != nil {
		return joined, fmt.Errorf("%w; joining has to write the store, so run it outside any sandbox", err)
	}
	release, err := takeTurn(ctx, p.Store)
	if err != nil {
		return joined, err
	}
	defer release()
	if joined.keepsPassword, err = m.enrol(ctx); err != nil {
		return joined, err
	}
	if joined.Exchanged, err = run(ctx, p, env); err != nil {
		err = fmt.Errorf("this clone has joined, but %w. Nothing is lost; `world-model team sync` tries again, and so does each prompt", err)
	}
	return joined, err
}

// enrol writes the membership last, so that until then no exchange runs and nothing has changed for the store.
func (m member) enrol(ctx context.Context) (keepsPassword string, err error) {
	if address, _ := parseAddress(m.URL); hasPassword(address) {
		keepsPassword = m.env.UserConfigFile()
	}
	if err := store.Write(ctx, m.project.Store, func(w *store.Writer) error { return w.StartOver(m.clone) }); err != nil {
		return "", err
	}
	if err := rulefile.SetTeam(m.env, m.clone, m.Team, keepsPassword != ""); err != nil {
		return "", err
	}
	return keepsPassword, atomicfile.Write(m.project.Store.Membership(), []byte(m.clone+"\n"+string(m.project.Store)+"\n"), 0o600)
}

// resolve works out the address and the project's id. The origin is empty if the user chose that.
func resolve(ctx context.Context, p project.Project, env project.Env, request Joining) (m member, from origin, err error) {
	m, _ = findMember(p, env) // joining again mends a clone that has lost its table
	had := m.Team
	if m.clone == "" || isCopy(p.Store) {
		m.clone = randomName()
	}
	if id := strings.ToLower(strings.TrimSpace(request.ID)); id != "" {
		if m.Project = id; !isName(id) {
			return m, from, fmt.Errorf("an id has up to %d letters, digits, dots, dashes and underscores, such as shop-api", maxName)
		}
	} else if m.Project == "" {
		if from = originOf(ctx, p); from == (origin{}) {
			return m, from, errNoID
		}
	}
	if address := strings.TrimSpace(request.URL); address != "" {
		m.URL = withFullPaths(address, env)
	} else if m.URL == "" {
		if m.Team, err = known(env, m.Project, from); err != nil {
			return m, from, err
		}
	}
	if _, err := parseAddress(m.URL); err != nil {
		return m, from, err
	}
	if had.Project != "" && had.Project != m.Project {
		return m, from, fmt.Errorf("this clone is in the team of the project %s; run `world-model team leave` first, and mind that it then takes that team's memories along", had.Project)
	}
	err = m.withIDs(ctx, "check the address, the password and that the database exists", func(ctx context.Context, ids kv.DB) error {
		id, err := from.id(ctx, ids)
		m.Project = cmp.Or(m.Project, id)
		return err
	})
	return m, from, err
}

// known finds the table of another of the user's clones.
func known(env project.Env, id string, from origin) (config.Team, error) {
	settings, _ := rulefile.LoadConfig(env) // doctor and status name its problems
	var found []config.Team
	for team := range maps.Values(settings.Teams) {
		if slices.Contains([]string{id, from.firstCommit, from.remote}, team.Project) && !slices.Contains(found, team) {
			found = append(found, team)
		}
	}
	if len(found) != 1 {
		return config.Team{}, errors.New("team join needs the database's address, as in `world-model team join postgres://USER@HOST/DATABASE`")
	}
	return found[0], nil
}

// register makes the table if there is none, and notes the project's id for its other clones.
func (m member) register(ctx context.Context, from origin) error {
	const fix = "the first to join has to make the table world_model_kv, so join as the database's owner, or GRANT CREATE ON SCHEMA public to this role"
	return m.withIDs(ctx, fix, func(ctx context.Context, ids kv.DB) error {
		if err := ids.Update(ctx, func(kv.Writer) error { return nil }); err != nil {
			return err
		}
		_ = from.register(ctx, ids, m.Project) // a role that only reads cannot, and a shallow clone can still give --id
		return nil
	})
}

func (m member) withIDs(ctx context.Context, fix string, use func(context.Context, kv.DB) error) error {
	ctx, cancel := context.WithTimeout(ctx, tripWait)
	defer cancel()
	ids, err := pgkv.Open(m.URL, idsSpace)
	if err == nil {
		defer ids.Close()
		err = use(ctx, ids)
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		fix = "give the host by the name in its certificate, and the certificate of whoever signed that as sslrootcert=FILE"
	}
	if err != nil {
		return fmt.Errorf("cannot use %s: %s. Nothing was changed; %s", shownAddress(m.URL), oneLine(err), fix)
	}
	return nil
}

func (m member) preview(ctx context.Context) (most Exchanged, err error) {
	db, err := m.open()
	if err != nil {
		return most, err
	}
	defer db.Close()
	for page := (feed.Page{More: true}); page.More; {
		if page, err = feed.Read(ctx, db, page.End); err != nil {
			return most, err
		}
		most.Received += len(slices.DeleteFunc(page.Entries, func(e feed.Entry) bool { return e.Record == nil }))
	}
	err = store.Peek(ctx, m.project.Store, func(r *store.Reader) error {
		counts, err := r.TeamCounts("")
		most.Sent = counts.Unsent
		return err
	})
	return most, err
}

// String has no line end after the last line.
func (j Joined) String() string {
	if j.DryRun {
		return fmt.Sprintf("Would join %s as the project %s.\nMemories and learned rules: up to %d would be sent, and the team has %d. Nothing was changed.",
			j.Address, j.Project, j.Sent, j.Received)
	}
	text := fmt.Sprintf("Joined %s as the project %s.\n%s\nTeammates run the same command in their clones. Prompts, events, evidence and working state stay on this machine.",
		j.Address, j.Project, j.Exchanged)
	if j.keepsPassword != "" {
		text += "\nThe address has a password, so only you can now read " + j.keepsPassword + ". If you share that file, keep the password in ~/.pgpass instead."
	}
	return text
}

// String is one line.
func (e Exchanged) String() string {
	line := fmt.Sprintf("Memories and learned rules: %d sent, %d received.", e.Sent, e.Received)
	if e.FetchesOnly {
		line += " " + fetchesOnly + "."
	}
	return line
}
