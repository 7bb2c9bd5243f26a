package redact

import "strings"

// passwordFlag is a flag that gives a password only in commands that hold a certain word.
type passwordFlag struct {
	flag, command string
	attached      bool // the value must follow without a space
}

var passwordFlags = [...]passwordFlag{
	{"-p", "mysql", true}, {"-p", "mariadb", true}, {"-p", "sshpass ", false}, {"-p", " login ", false},
	{"-p", "mongo", false}, {"-a", "redis-cli ", false}, {"-P", "sqlcmd ", false}, {"-w", "ldap", false},
	{"--body", " secret set ", false}, {"-b", " secret set ", false},
}

// commandReach bounds the look around a flag, which keeps the scan linear.
const commandReach = 200

// inCommand returns a password that only the command around the word s[start:end] marks as one.
func inCommand(s string, start, end int) span {
	switch word := s[start:end]; {
	case word == "echo":
		return piped(s, end)
	case word == "-u", word == "--user":
		return userAndPassword(s, end)
	case strings.HasPrefix(word, "-u") && strings.Contains(commandBefore(s, start), "curl "):
		return userAndPassword(s, start+len("-u"))
	case word[0] != '-':
		return span{}
	}
	for _, known := range passwordFlags {
		at := start + len(known.flag)
		value := skip(s, at, isBlank)
		if !strings.HasPrefix(s[start:end], known.flag) || known.attached != (value == at) {
			continue
		}
		if command := commandBefore(s, start); strings.Contains(command, known.command) {
			// A plain word may be the rest of a sentence, unless the command names a user too.
			secret := valueAt(s, value, password, strings.Contains(command, " -u"), false)
			if text := s[secret.start:secret.end]; !isPort(text) && !isReference(text) && text[0] != '-' {
				return secret
			}
		}
	}
	return span{}
}

func commandBefore(s string, at int) string {
	before := s[max(0, at-commandReach):at]
	return before[strings.LastIndexAny(before, ";|&\n`")+1:]
}

func isPort(value string) bool {
	return only(value, func(c byte) bool { return isDigit(c) || c == ':' || c == '.' })
}

// userAndPassword finds the password in curl's "-u name:password". Docker's "-u 1000:1000" has none.
func userAndPassword(s string, end int) span {
	user := skip(s, end, func(c byte) bool { return isBlank(c) || isQuote(c) || c == '=' })
	colon := skip(s, user, func(c byte) bool { return isNameByte(c) || c == '.' || c == '@' })
	if colon == len(s) || s[colon] != ':' {
		return span{}
	}
	if secret := valueAt(s, colon+1, password, false, false); !isPort(s[secret.start:secret.end]) {
		return secret
	}
	return span{}
}

// piped finds what echo hands to a command that reads a password.
func piped(s string, end int) span {
	at := skip(s, end, isBlank)
	if strings.HasPrefix(s[at:], "-n ") {
		at += len("-n ")
	}
	secret := valueAt(s, at, password, true, false)
	pipe := skip(s, secret.end, func(c byte) bool { return isQuote(c) || isBlank(c) })
	if !secret.found() || pipe == len(s) || s[pipe] != '|' {
		return span{}
	}
	reader, _, _ := strings.Cut(s[pipe:min(len(s), pipe+commandReach)], "\n")
	for _, sign := range [...]string{"sudo -S", "--password-stdin", "--with-token", " secret set ", " secret put "} {
		if strings.Contains(reader, sign) {
			return secret
		}
	}
	return span{}
}
