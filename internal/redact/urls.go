package redact

import "strings"

// inURL finds the password or token in the URL whose authority begins at from, or the path of a webhook.
func inURL(s string, from int) span {
	for _, hook := range [...]string{"hooks.slack.com/services/", "discord.com/api/webhooks/", "api.telegram.org/bot"} {
		if strings.HasPrefix(s[from:], hook) {
			from += len(hook)
			return span{from, skip(s, from, func(c byte) bool { return isNameByte(c) || c == '/' || c == ':' })}
		}
	}
	authority := s[from:skip(s, from, func(c byte) bool { return isValueByte(c) && c != '/' })]
	if _, port, ok := strings.Cut(authority, ":"); ok && !strings.ContainsAny(authority, "@[") && isPasswordPart(port) {
		// What is no port is a password with a slash in it.
		authority = s[from:skip(s[:min(len(s), from+longestValue)], from, isValueByte)]
	}
	at := strings.LastIndexByte(authority, '@')
	user, secret, hasPassword := strings.Cut(authority[:max(at, 0)], ":")
	switch {
	case isGenerated(user) && (!hasPassword || secret == "" || secret == "x-oauth-basic"):
		return span{from, from + len(user)}
	case isPlaceholder(secret):
		return span{}
	}
	return span{from + len(user) + 1, from + at}
}

func isPasswordPart(s string) bool { return only(s, isBase64) && has(s, isDigit) && has(s, isLetter) }

// inDSN finds the password after the colon in "user:password@tcp(host)", as Go's MySQL driver takes it.
func inDSN(s string, colon int) span {
	end := skip(s[:min(len(s), colon+sample)], colon+1, func(c byte) bool { return isValueByte(c) && c != '@' && c != ':' })
	if !strings.HasPrefix(s[end:], "@tcp(") || isPlaceholder(s[colon+1:end]) {
		return span{}
	}
	return span{colon + 1, end}
}
