package sensitive

import (
	"regexp"
	"slices"
	"strings"
)

// These rules err towards masking: --show-secrets undoes a mask, and nothing
// undoes a leak.
var (
	secretName = anyOf(
		// Words that mean a secret wherever they stand.
		`(?i:pass(word|wd|phrase)|secret|token|credential|private|apikey|keytab|snmp.*community|licen[sc]e)`,
		// Words that do so at the end, as in "rootpw" but not "key-size".
		`(?i:(keys?|pass|pwd?|psk)`+formatSuffix+`)$`,
		// Words that also end harmless ones, such as "spin", and so must stand alone.
		`((^|[-_.])(?i:auth|salt|pin)|Auth|Salt|Pin)(?i:`+formatSuffix+`)$`,
	)
	// harmlessName holds the words that are like a secret's name by chance.
	harmlessName = regexp.MustCompile(`(?i)bypass|compass|hotkey|monkey|turnkey|secret-backend`)
	// serverName matches the name of an address, in which anything before an @ is a credential,
	// however loosely that is written.
	serverName = regexp.MustCompile(`(?i)proxy|mirror|metadata-url`)

	// secretTexts match text in lower case. Each starts with a literal, which lets
	// it skip through megabytes. Joined into one expression, they could not.
	secretTexts = compileAll(
		`private key`,
		// A URL with a password, and a database address such as user:pw@tcp(db)/name.
		`://[^/\s]*:[^/\s]*@`,
		`:\S+@(\w+\(|/)`,
		// The value of an HTTP Authorization header.
		`bearer\s+\S`,
		`basic\s+[a-z]*[0-9+/=][a-z0-9+/=]*\s*$`,
		// A setting in a configuration file, a header or a query string.
		`pass(word|wd|phrase)`+assignment,
		`pwd`+assignment,
		`secret([-_]?key)?`+assignment,
		`token`+assignment,
		`auth(orization|[-_]?key)`+assignment,
		`api[-_]?key`+assignment,
		`access[-_]?key`+assignment,
		`private[-_]?key`+assignment,
	)
)

// assignment matches what comes between a setting's name and its value.
const assignment = `["']?\s*[:=]`

// formatSuffix matches what may follow the telling word, as in "ssl-key-pem".
const formatSuffix = `([-_.]?(pem|der|b64|base64|hex|data|contents?|text|value|hash))*`

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(strings.Join(patterns, "|"))
}

func compileAll(patterns ...string) []*regexp.Regexp {
	var compiled []*regexp.Regexp
	for _, pattern := range patterns {
		compiled = append(compiled, regexp.MustCompile(pattern))
	}
	return compiled
}

// Classify returns a setting's text as a Value, which is secret if either the
// name or the text looks so.
func Classify(name, text string) Value {
	if IsSecretName(name) || isSecretText(text) || (strings.Contains(text, "@") && serverName.MatchString(name)) {
		return Secret(text)
	}
	return Plain(text)
}

// ClassifyLive is Classify for a value that is read from a model. It is also secret
// if it is among those that were secret when they were set.
func ClassifyLive(name, text string, wasSecret []string) Value {
	if slices.Contains(wasSecret, name) {
		return Secret(text)
	}
	return Classify(name, text)
}

// IsSecretName reports whether an option, an annotation or a variable is named
// like a secret.
func IsSecretName(name string) bool {
	return secretName.MatchString(name) && secretName.MatchString(harmlessName.ReplaceAllString(name, "x"))
}

// isSecretText reports whether text seems to hold a secret, whatever its name.
func isSecretText(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc(secretTexts, func(pattern *regexp.Regexp) bool { return pattern.MatchString(lower) })
}
