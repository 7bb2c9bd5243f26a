package github

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"worldmodel/internal/redact"
	"worldmodel/internal/terminal"
)

// longestWait keeps a wild header from naming a time years away.
const longestWait = 24 * time.Hour

type reply struct {
	status int
	header http.Header
	body   []byte
}

func (r reply) message() string { return gjson.GetBytes(r.body, "message").Str }

// rateLimit returns how long to wait, by the steps that GitHub documents for its primary and secondary limits.
func (r reply) rateLimit() (wait time.Duration, isLimited bool) {
	if r.status != http.StatusForbidden && r.status != http.StatusTooManyRequests {
		return 0, false
	}
	if seconds, err := strconv.ParseUint(r.header.Get("Retry-After"), 10, 32); err == nil {
		return min(time.Duration(seconds)*time.Second, longestWait), true
	}
	if isSpent(r.header) {
		return untilReset(r.header), true
	}
	return time.Minute, r.status == http.StatusTooManyRequests || strings.Contains(strings.ToLower(r.message()), "rate limit")
}

func isSpent(header http.Header) bool { return header.Get("X-Ratelimit-Remaining") == "0" }

// untilReset goes by the server's clock, since ours may be off.
func untilReset(header http.Header) time.Duration {
	reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64)
	if err != nil {
		return time.Minute
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return min(max(time.Unix(reset, 0).Sub(now), 0), longestWait) + time.Second
}

// RateLimitError says that GitHub takes no more requests for now.
type RateLimitError struct {
	Until    time.Time
	hasToken bool
}

func (c Client) limited(wait time.Duration) error {
	return &RateLimitError{time.Now().Add(wait + time.Second).Truncate(time.Second), c.Token.secret != ""}
}

func (e *RateLimitError) Error() string {
	text := "GitHub's rate limit is reached; run this again after " + e.Until.Local().Format("15:04:05 MST") + " to go on"
	if !e.hasToken {
		text += ", or raise the limit with a token in GH_TOKEN or with `gh auth login`"
	}
	return text
}

// refusal says what an answer other than a page means, and what to do about it.
func (c Client) refusal(r reply) error {
	said := strconv.Itoa(r.status)
	if message := r.message(); message != "" {
		if c.Token.secret != "" {
			message = strings.ReplaceAll(message, c.Token.secret, redact.Mark)
		}
		said += ": " + terminal.Flat(redact.Text(message), 200)
	}
	isDenied := r.status == http.StatusUnauthorized || r.status == http.StatusForbidden || r.status == http.StatusNotFound
	switch {
	case isDenied && c.Token.secret == "":
		return fmt.Errorf("%s does not show %s (%s); check the name, and for a private repository set GH_TOKEN or run `gh auth login`", c.Site, c.Repository, said)
	case r.status == http.StatusUnauthorized:
		return fmt.Errorf("%s does not accept the token from %s (%s); renew it", c.Site, c.Token.from, said)
	case r.status == http.StatusForbidden && r.header.Get("X-GitHub-SSO") != "":
		return fmt.Errorf("the token from %s is not authorized for the single sign-on of %s (%s); authorize it in your GitHub settings", c.Token.from, c.Repository, said)
	case r.status == http.StatusForbidden:
		return fmt.Errorf("the token from %s may not read %s (%s); give it read access to pull requests", c.Token.from, c.Repository, said)
	case r.status == http.StatusNotFound:
		return fmt.Errorf("%s has no repository %s that the token from %s can see (%s); check the name and the token's access", c.Site, c.Repository, c.Token.from, said)
	case r.status >= http.StatusInternalServerError:
		return fmt.Errorf("%s keeps failing (%s); run this again later to go on", c.Site, said)
	case r.status/100 == 3:
		return fmt.Errorf("%s redirects to another host, or in a circle (%s), which is not followed; give the right address with --api-url", c.Site, said)
	}
	return fmt.Errorf("%s refused the request (%s); check --repo and --api-url", c.Site, said)
}
