package team

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/git"
	"worldmodel/internal/keys"
	"worldmodel/internal/project"
	"worldmodel/internal/sysfile"
	"worldmodel/kv"
)

const (
	maxName  = 64
	idLength = 16
	// idsSpace maps first commits and the hashes of remotes to projects' ids, since a clone may know only one of the two.
	idsSpace = "ids"
)

func isName(text string) bool {
	return text != "" && len(text) <= maxName && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789._-") == ""
}

// origin is what a clone knows of the project that it belongs to. Either part may be "".
type origin struct {
	firstCommit string
	remote      string // a hash, alike for every way to spell its address
}

func originOf(ctx context.Context, p project.Project) (o origin) {
	if p.CommonDir == "" {
		return o
	}
	o.firstCommit = firstCommit(ctx, p.Root)
	address := ask(ctx, p.Root, "remote", "get-url", "origin")
	if name := remoteName(address); name != "" {
		o.remote = fmt.Sprintf("%x", keys.Hash(name))[:idLength]
	} else if folder := strings.TrimPrefix(address, "file://"); o.firstCommit == "" && filepath.IsAbs(folder) && sysfile.IsDir(folder) {
		o.firstCommit = firstCommit(ctx, folder)
	}
	return o
}

// ask returns "" where git has no answer.
func ask(ctx context.Context, dir string, args ...string) string {
	output, err := git.Output(ctx, dir, args...)
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(output))
}

// firstCommit follows the default branch, since another may have a history of its own.
func firstCommit(ctx context.Context, dir string) string {
	if ask(ctx, dir, "rev-parse", "--is-shallow-repository") != "false" {
		return ""
	}
	for _, tip := range [...]string{"refs/remotes/origin/HEAD", "HEAD"} {
		if hash := ask(ctx, dir, "--no-replace-objects", "rev-list", "--max-parents=0", "--first-parent", tip, "--"); len(hash) >= idLength {
			return hash[:idLength]
		}
	}
	return ""
}

// remoteName returns a remote's host and path, or "" for a folder.
func remoteName(address string) string {
	if !strings.Contains(address, "://") {
		host, path, isHosted := strings.Cut(address, ":")
		if !isHosted || len(host) < 2 || strings.Contains(host, "/") {
			return ""
		}
		address = "ssh://" + host + "/" + path
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme == "file" {
		return ""
	}
	return strings.ToLower(parsed.Hostname() + "/" + strings.TrimSuffix(strings.Trim(parsed.Path, "/"), ".git"))
}

var errNoID = errors.New("this project has neither a first commit nor a remote by which its clones could find each other; " +
	"commit something, or give the same --id NAME in each clone")

// names are the keys under which the project's id is noted.
func (o origin) names() []string {
	return slices.DeleteFunc([]string{o.remote, o.firstCommit}, func(name string) bool { return name == "" })
}

// id takes the one under which an earlier clone of the same remote, or else with the same first commit, joined.
func (o origin) id(ctx context.Context, ids kv.DB) (id string, err error) {
	id = cmp.Or(o.firstCommit, o.remote)
	err = ids.View(ctx, func(tx kv.Reader) error {
		for _, name := range o.names() {
			if known, err := tx.Get(name); isName(string(known)) {
				id = string(known)
				break
			} else if err != nil && !errors.Is(err, kv.ErrNotFound) {
				return err
			}
		}
		return nil
	})
	return id, err
}

func (o origin) register(ctx context.Context, ids kv.DB, id string) error {
	return ids.Update(ctx, func(tx kv.Writer) (err error) {
		for _, name := range o.names() {
			if _, absent := tx.Get(name); errors.Is(absent, kv.ErrNotFound) {
				err = errors.Join(err, tx.Set(name, []byte(id)))
			}
		}
		return err
	})
}
