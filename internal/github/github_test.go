package github

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"worldmodel/internal/gittest"
)

const secret = "sesame-123"

func noEnv(string) string { return "" }

// answer is a status, a body, and then names and values of headers.
func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

type visit struct {
	comments int
	asked    []string
	waits    []time.Duration
	err      error
}

// list reads all from a server on loopback that gives each answer in turn, and the last one for ever.
func list(t *testing.T, token string, answers ...http.HandlerFunc) (v visit) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v.asked = append(v.asked, r.URL.RequestURI()+" "+r.Header.Get("Authorization"))
		answers[min(len(v.asked), len(answers))-1](w, r)
	}))
	defer server.Close()
	site, err := SiteAt(server.URL+"/api/v3/", noEnv)
	if err != nil {
		t.Fatal(err)
	}
	client := Client{Site: site, Token: Token{token, "GH_TOKEN"}, Repository: "o/r", Wait: func(_ context.Context, wait time.Duration) error {
		v.waits = append(v.waits, wait)
		return nil
	}}
	for page, err := range client.Comments(t.Context(), time.Time{}) {
		v.comments, v.err = v.comments+len(page), err
	}
	return v
}

const one = `[{"id": 1, "user": null, "original_start_line": null}]`

func TestNeitherALinkNorARedirectLeadsToAnotherServer(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other server was asked") }))
	defer other.Close()
	link := fmt.Sprintf(`<%s/x?page=9>; rel="last", <%s/x?page=2>; rel="next"`, other.URL, other.URL)
	v := list(t, secret, answer(200, one, "Link", link), answer(301, "", "Location", "/renamed"), answer(200, one))
	want := []string{
		"/api/v3/repos/o/r/pulls/comments?direction=asc&per_page=100&sort=updated Bearer " + secret,
		"/api/v3/repos/o/r/pulls/comments?page=2 Bearer " + secret, "/renamed Bearer " + secret,
	}
	if v.err != nil || v.comments != 2 || !slices.Equal(v.asked, want) {
		t.Errorf("%+v", v)
	}
	if v := list(t, secret, answer(302, "", "Location", other.URL)); v.err == nil || !strings.Contains(v.err.Error(), "another host") {
		t.Errorf("%+v", v)
	}
}

func TestEachAnswerIsMetAsTheAPIDocuments(t *testing.T) {
	const next = `</x?page=2>; rel="next"`
	spent := func(status int, body string, seconds int) http.HandlerFunc {
		return answer(status, body, "Link", next, "X-Ratelimit-Remaining", "0",
			"Date", "Sun, 09 Sep 2001 01:46:40 GMT", "X-Ratelimit-Reset", fmt.Sprint(1_000_000_000+seconds))
	}
	dropped := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	type answers = []http.HandlerFunc
	for name, c := range map[string]struct {
		answers  answers
		requests int
		waits    string
		fault    string
	}{
		"a short secondary limit": {answers{answer(403, "", "Retry-After", "3"), answer(200, one)}, 2, "[3s]", ""},
		"a long secondary limit":  {answers{answer(429, "", "Retry-After", "600")}, 1, "[]", "run this again after"},
		"one without a header":    {answers{answer(403, `{"message": "You have exceeded a secondary rate limit."}`)}, 1, "[]", "run this again after"},
		"one that never lifts":    {answers{answer(429, "", "Retry-After", "1")}, 3, "[1s 1s]", "run this again after"},
		"a primary limit ending":  {answers{spent(403, "", 4), answer(200, one)}, 2, "[5s]", ""},
		"a primary limit":         {answers{spent(429, "", 1800)}, 1, "[]", "run this again after"},
		"the last request used":   {answers{spent(200, one, 1800)}, 1, "[]", "run this again after"},
		"a passing 5xx":           {answers{dropped, answer(502, "<html>"), answer(200, one)}, 3, "[1s 2s]", ""},
		"a lasting 5xx":           {answers{answer(503, "")}, 3, "[1s 2s]", "keeps failing (503)"},
		"a bad token":             {answers{answer(401, `{"message": "Bad \u001b `+secret+`"}`)}, 1, "[]", "token from GH_TOKEN (401: Bad [redacted]); renew"},
		"no permission":           {answers{answer(403, "{}")}, 1, "[]", "read access to pull requests"},
		"single sign-on":          {answers{answer(403, "{}", "X-GitHub-SSO", "required")}, 1, "[]", "single sign-on"},
		"no such repository":      {answers{answer(404, "{}")}, 1, "[]", "has no repository o/r"},
		"a web page":              {answers{answer(200, "<html>")}, 1, "[]", "check --api-url"},
		"links in a circle":       {answers{answer(200, one, "Link", next)}, 2, "[]", ""},
		"redirects in a circle":   {answers{answer(302, "", "Location", "/again")}, 6, "[]", "in a circle"},
	} {
		v := list(t, secret, c.answers...)
		if len(v.asked) != c.requests || fmt.Sprint(v.waits) != c.waits || (v.err == nil) != (c.fault == "") || !strings.Contains(fmt.Sprint(v.err), c.fault) {
			t.Errorf("%s: %+v: %v", name, v, v.err)
		}
	}
	limit, _ := errors.AsType[*RateLimitError](list(t, secret, spent(403, "", 1800)).err)
	if limit == nil || time.Until(limit.Until).Round(10*time.Minute) != 30*time.Minute {
		t.Errorf("the limit lifts at %v", limit)
	}
	if v := list(t, "", answer(404, "{}")); strings.Contains(v.asked[0], "Bearer") || !strings.Contains(fmt.Sprint(v.err), "for a private repository set GH_TOKEN") {
		t.Errorf("without a token: %+v", v)
	}
}

func TestAnAddressThatWouldExposeATokenIsRefused(t *testing.T) {
	for _, address := range []string{"http://github.example/api/v3", "https://me:" + secret + "@github.example", "github.example", "ftp://github.example", "https://"} {
		if _, err := SiteAt(address, noEnv); err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestARemoteNamesTheRepositoryButNeverTheHost(t *testing.T) {
	const enterprise = "https://git.example/api/v3"
	for _, c := range []struct{ api, origin, upstream, flag, want string }{
		{"", "git@github.com:o/r.git", "", "", "o/r"},
		{"", "https://me:" + secret + "@GitHub.com/o/r/", "", "", "o/r"},
		{"", "ssh://git@ssh.github.com:443/o/r.js.git", "", "", "o/r.js"},
		{"", "git@github.com:me/r", "git@github.com:o/r", "", "o/r"},
		{"", "git@github.com:me/r", "git@git.example:o/r", "", "me/r"},
		{"", "https://me:" + secret + "@git.example/o/r", "", "", `the git remote is on "git.example"`},
		{"", "https://github.com.git.example/o/r", "", "", "the git remote is on"},
		{"", "/srv/o/r", "", "", "no git remote"},
		{"", "git@git.example:o/r", "", "a/b", "a/b"},
		{"", "", "", "https://github.com/a/b", "a/b"},
		{"", "", "", "https://git.example/a/b", "--repo takes"},
		{"", "", "", "../user", "--repo takes"},
		{"", "", "", "a/b?c", "--repo takes"},
		{enterprise, "git@git.example:o/r", "git@github.com:up/r", "", "o/r"},
		{enterprise, "work:o/r", "", "", "o/r"},
	} {
		repo := gittest.New(t)
		for name, address := range map[string]string{"origin": c.origin, "upstream": c.upstream} {
			if address != "" {
				repo.Git("remote", "add", name, address)
			}
		}
		site, _ := SiteAt(c.api, noEnv)
		got, err := site.Repository(t.Context(), repo.Root, c.flag)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) || err == nil && got != c.want || strings.Contains(got, secret) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestTheTokenComesFromTheEnvironmentOrElseFromGh(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	variables := map[string]string{}
	token := func(api string) string {
		site, _ := SiteAt(api, noEnv)
		return site.Token(t.Context(), func(name string) string { return variables[name] }).secret
	}
	got := []string{token("")}
	if err := os.WriteFile(filepath.Join(bin, "gh"), []byte("#!/bin/sh\necho $1-$2-$4\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	got = append(got, token(""), token("https://git.example/api/v3"))
	for _, name := range []string{"GITHUB_TOKEN", "GH_TOKEN"} {
		variables[name] = name + "\n"
		got = append(got, token(""))
	}
	if want := []string{"", "auth-token-github.com", "auth-token-git.example", "GITHUB_TOKEN", "GH_TOKEN"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzARemoteYieldsOnlyAPlainName(f *testing.F) {
	f.Add("git@github.com:o/r.git")
	f.Add("https://github.com/o/%2e%2e")
	f.Fuzz(func(t *testing.T, remote string) {
		if _, name := splitRemote(remote); name != "" && (strings.Count(name, "/") != 1 || filepath.Clean(name) != name || strings.ContainsAny(name, "?#%@:")) {
			t.Errorf("got %q", name)
		}
	})
}
