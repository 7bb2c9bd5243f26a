package redact

import "strings"

// sensitivity is how surely a name stands before a secret.
type sensitivity uint8

const (
	harmless  sensitivity = iota
	faint                 // most keys and signatures are no secret, so the value must look generated
	ambiguous             // "token" also counts words, and "secret" also names a resource
	password
)

func sensitivityOf(name, before string) sensitivity {
	name = unqualified(name)
	switch {
	case len(name) < len("key"):
		return harmless
	case endsInOneOf(name, "password", "passphrase", "_pwd", "_pass", "_pw", "dbpass", "storepass", "keypass", "sshpass", "-passwd", "_passwd"):
		return password
	case endsInOneOf(name, "passwd") && !strings.HasSuffix(before, "/"), isOneOf(name, "pwd") && strings.HasSuffix(before, ";"):
		return password
	case endsInOneOf(name, "token", "secret", "secret_key_base", "credential", "credentials", "_auth"):
		return ambiguous
	case endsInOneOf(name, "key"):
		return sensitivityOfKey(name[:len(name)-len("key")], before)
	case endsInOneOf(name, "_pat", "-signature", "sessionid"), isOneOf(name, "sig", "auth"):
		return faint
	}
	return harmless
}

func sensitivityOfKey(kind, before string) sensitivity {
	if kind = strings.TrimRight(kind, "_-"); kind == "" {
		kind = strings.TrimSuffix(strings.TrimSuffix(before, " "), ".")
	}
	switch {
	case endsInOneOf(kind, "api", "secret", "access", "private", "account", "signing", "encryption", "master", "license", "auth"):
		return ambiguous
	case endsInOneOf(kind, "public", "pub", "publishable", "site", "host", "ssh", "gpg", "pgp", "cache", "primary", "foreign",
		"partition", "sort", "row", "object", "resource", "idempotency", "project"):
		return harmless
	}
	return faint
}

// unqualified takes off what only says which of several secrets a name stands for, as in API_KEY_PROD or TOKEN_2.
func unqualified(name string) string {
	cut := strings.LastIndexAny(name, "_-")
	if last := name[cut+1:]; cut > 0 && last != "" && (only(last, isDigit) ||
		isOneOf(last, "prod", "production", "staging", "stage", "dev", "test", "live", "local", "old", "new", "value", "data", "b64", "base64")) {
		return name[:cut]
	}
	return name
}

func endsInOneOf(s string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if hasSuffixFold(s, suffix) {
			return true
		}
	}
	return false
}
