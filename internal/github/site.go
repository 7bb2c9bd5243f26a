// Package github lists a repository's review comments through GitHub's REST API.
// Only the user chooses the host that it talks to: no remote, redirect or Link header can.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"time"

	"worldmodel/internal/git"
	"worldmodel/internal/project"
)

const publicAPI = "https://api.github.com"

// Site is GitHub, or one installation of GitHub Enterprise.
type Site struct {
	api     url.URL
	isNamed bool // the user gave its address
}

// SiteAt returns the site whose API is at address, or else at GITHUB_API_URL, or else GitHub's own.
func SiteAt(address string, env project.Env) (Site, error) {
	api, err := url.Parse(strings.TrimRight(strings.TrimSpace(cmp.Or(address, env("GITHUB_API_URL"), publicAPI)), "/"))
	if err != nil || api.Hostname() == "" || api.User != nil || api.RawQuery != "" || api.Scheme != "https" && api.Scheme != "http" {
		// The address is not quoted, since it may hold a password.
		return Site{}, errors.New("--api-url and GITHUB_API_URL take a plain address, such as https://github.example.com/api/v3")
	}
	api.Host = strings.ToLower(api.Host)
	if ip, _ := netip.ParseAddr(api.Hostname()); api.Scheme == "http" && !ip.IsLoopback() && api.Hostname() != "localhost" {
		return Site{}, fmt.Errorf("%s would get your token unencrypted; use https", api)
	}
	return Site{api: *api, isNamed: api.String() != publicAPI}, nil
}

func (s Site) String() string { return s.api.String() }

// host is the site's name in a remote and to gh.
func (s Site) host() string {
	host := s.api.Hostname()
	if host == "api.github.com" || strings.HasSuffix(host, ".ghe.com") {
		return strings.TrimPrefix(host, "api.")
	}
	return host
}

// Token is what the API is given to know the user by.
type Token struct {
	secret string
	from   string
}

// Token returns the user's token for the site. Without one, public repositories can still be read.
func (s Site) Token(ctx context.Context, env project.Env) Token {
	for _, name := range []string{"GH_TOKEN", "GITHUB_TOKEN"} {
		if secret := strings.TrimSpace(env(name)); secret != "" {
			return Token{secret, name}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	gh := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname", s.host())
	gh.WaitDelay = time.Second
	output, err := gh.Output()
	if err != nil {
		return Token{}
	}
	return Token{strings.TrimSpace(string(output)), "`gh auth token`"}
}

// Repository returns OWNER/NAME: the one that the user named, or else that of a remote of the clone in dir.
func (s Site) Repository(ctx context.Context, dir, named string) (string, error) {
	if named != "" {
		host, repository := splitRemote(named)
		if isRepository(named) {
			return named, nil
		} else if repository != "" && s.serves(host) {
			return repository, nil
		}
		return "", errors.New("--repo takes OWNER/NAME; for GitHub Enterprise, give --api-url too")
	}
	listed, _ := git.Output(ctx, dir, "remote") // outside git there is none
	names := strings.Fields(string(listed))
	// Pull requests are reviewed in the repository that a fork was made from.
	slices.SortStableFunc(names, func(a, b string) int {
		preferred := []string{"origin", "upstream"}
		return slices.Index(preferred, b) - slices.Index(preferred, a)
	})
	var elsewhere, itsHost string
	for _, name := range names {
		address, _ := git.Output(ctx, dir, "remote", "get-url", "--", name)
		if host, repository := splitRemote(strings.TrimSpace(string(address))); repository != "" && s.serves(host) {
			return repository, nil
		} else if repository != "" && elsewhere == "" {
			elsewhere, itsHost = repository, host
		}
	}
	switch {
	case elsewhere == "":
		return "", errors.New("no git remote names a repository on GitHub; give one with --repo OWNER/NAME")
	case s.isNamed: // the API may have another name than the remote's host
		return elsewhere, nil
	}
	return "", fmt.Errorf("the git remote is on %.100q, not on github.com; for GitHub Enterprise give its API with --api-url "+
		"or GITHUB_API_URL, or else name the repository with --repo OWNER/NAME", itsHost)
}

func (s Site) serves(host string) bool {
	return slices.Contains([]string{s.host(), "ssh." + s.host(), "www." + s.host()}, host)
}

// splitRemote reads a URL, or git's short form user@host:path. The repository is "" unless the path is OWNER/NAME.
func splitRemote(remote string) (host, repository string) {
	host, path, _ := strings.Cut(remote, ":")
	if strings.HasPrefix(path, "//") {
		address, err := url.Parse(remote)
		if err != nil {
			return "", ""
		}
		host, path = address.Hostname(), address.Path
	}
	host = strings.ToLower(host[strings.LastIndexByte(host, '@')+1:])
	if path = strings.TrimSuffix(strings.Trim(path, "/"), ".git"); host == "" || !isRepository(path) {
		return host, ""
	}
	return host, path
}

func isRepository(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	isName := func(name string) bool {
		return len(name) <= 100 && strings.Trim(name, ".") != "" && strings.Trim(name, allowed) == ""
	}
	owner, name, _ := strings.Cut(text, "/")
	return isName(owner) && isName(name)
}
