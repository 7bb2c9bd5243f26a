package team

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"worldmodel/internal/pgtest"
)

func TestFilesInAnAddressGetTheirFullPaths(t *testing.T) {
	env := newClone(t).env
	here, home := filepath.Join(t.TempDir(), "a b&c+d"), env.Home()
	if err := os.Mkdir(here, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Chdir(here)
	const base = "postgres://ana@db.example.com/memory"
	for _, same := range []string{base, base + "?", base + "?sslrootcert=system&sslcert=&options=-c%20x", base + "?sslkey=" + url.PathEscape(home)} {
		if got := withFullPaths(same, env); got != same {
			t.Errorf("%s became %s", same, got)
		}
	}
	got, err := parseAddress(withFullPaths(base+"?sslrootcert=my%20ca.pem&sslmode=require&passfile=~/pass", env))
	if err != nil {
		t.Fatal(err)
	}
	want := url.Values{"sslrootcert": {filepath.Join(here, "my ca.pem")}, "sslmode": {"require"}, "passfile": {filepath.Join(home, "pass")}}
	if got.Query().Encode() != want.Encode() {
		t.Errorf("got %v, want %v", got.Query(), want)
	}
}

func TestAServerThatDemandsTLSIsVerified(t *testing.T) {
	server := pgtest.New(t)
	a, b, address := newClone(t), newClone(t), server.Database(t)
	certificate, err := server.RequireTLS()
	a.must(err)
	for given, want := range map[string]string{
		address + "?sslmode=disable":     "no encryption",
		address + "?sslmode=verify-full": "sslrootcert=FILE",
	} {
		if _, err := Join(t.Context(), a.Project, a.env, Joining{URL: given, ID: "shop"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", given, err)
		}
	}

	t.Chdir(filepath.Dir(certificate))
	a.join(address + "?sslmode=verify-full&sslrootcert=" + filepath.Base(certificate))
	t.Chdir(a.Root)
	b.join(address)
	a.remember("Prices are whole cents")
	settle(a, b)
	b.expect("Prices are whole cents")
}
