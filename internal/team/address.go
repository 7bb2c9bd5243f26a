package team

import (
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"worldmodel/internal/project"
)

// fileParameters are those of an address that name a file.
var fileParameters = []string{"sslrootcert", "sslcert", "sslkey", "passfile", "servicefile"}

// parseAddress quotes nothing, since a mistyped address may have its password anywhere.
func parseAddress(address string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "postgres" && parsed.Scheme != "postgresql" || parsed.Opaque != "" || strings.Contains(parsed.Path, "@") || parsed.Fragment != "" {
		return nil, errors.New("that is no PostgreSQL address; write it as postgres://USER@HOST:5432/DATABASE, " +
			"and keep the password in ~/.pgpass or spell its special characters as %2F, %23 and so on")
	}
	return parsed, nil
}

func hasPassword(address *url.URL) bool {
	_, has := address.User.Password()
	return has || strings.Contains(strings.ToLower(address.RawQuery), "password")
}

// shownAddress has no password, and none of the parameters, which may be secret too.
func shownAddress(address string) string {
	parsed, err := parseAddress(address)
	if err != nil {
		return "the team's database"
	}
	shown := url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parsed.Path}
	if parsed.User != nil {
		shown.User = url.User(parsed.User.Username())
	}
	return shown.String()
}

// withFullPaths makes an address mean the same in every folder, since hooks run wherever the agent is.
func withFullPaths(address string, env project.Env) string {
	base, query, found := strings.Cut(address, "?")
	if !found {
		return address
	}
	parameters := strings.Split(query, "&")
	for i, parameter := range parameters {
		name, value, _ := strings.Cut(parameter, "=")
		path, err := url.PathUnescape(value)
		if err != nil || !slices.Contains(fileParameters, name) || path == "" || filepath.IsAbs(path) || parameter == "sslrootcert=system" {
			continue
		}
		if path, err = filepath.Abs(env.Path(".", path)); err == nil {
			parameters[i] = name + "=" + strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(path))
		}
	}
	return base + "?" + strings.Join(parameters, "&")
}
