package charmfile

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"
)

// globToken splits a glob into escapes, classes, double stars and single characters.
var globToken = regexp.MustCompile(`(?s)\\.|\[(?:\\.|[^\\\]])+\]|/\*\*/(?:\*\*/)*|\*\*|.`)

// compileGlob translates a pattern of .jujuignore:
//
//	?, *           one character, or any number, of a name
//	**             anything, slashes included; /**/ also matches one slash
//	[a-z], [!a-z]  one character in the class, or not in it
//	{a,b}          either pattern
//	\c             the character c
func compileGlob(glob string) (*regexp.Regexp, error) {
	if !utf8.ValidString(glob) {
		return nil, errors.New("the pattern is not valid UTF-8")
	}
	var expr strings.Builder
	openBraces := 0
	for _, token := range globToken.FindAllString(glob, -1) {
		switch {
		case token == "[":
			return nil, errors.New(`the pattern has a "[" that is empty or not closed`)
		case token == "{":
			openBraces++
			expr.WriteString("(?:")
		case token == "," && openBraces > 0:
			expr.WriteString("|")
		case token == "}" && openBraces > 0:
			openBraces--
			expr.WriteString(")")
		default:
			expr.WriteString(translateToken(token))
		}
	}
	if openBraces > 0 {
		return nil, errors.New(`the pattern has a "{" that is not closed`)
	}
	pattern, err := regexp.Compile("(?s)^" + expr.String() + "$")
	if err != nil {
		return nil, errors.New("the pattern has a class that matches nothing, or is too complex")
	}
	return pattern, nil
}

func translateToken(token string) string {
	switch {
	case token == "?":
		return "[^/]"
	case token == "*":
		return "[^/]*"
	case token == "**":
		return ".*"
	case strings.HasPrefix(token, "/**/"):
		return "/(?:.*/)?"
	case strings.HasPrefix(token, "["):
		return translateClass(token[1 : len(token)-1])
	}
	return regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
}

// classToken splits the members of a class into escapes and single characters.
var classToken = regexp.MustCompile(`(?s)\\.|.`)

func translateClass(members string) string {
	expr := "["
	if rest, negated := strings.CutPrefix(members, "!"); negated {
		expr, members = "[^", rest
	}
	return expr + classToken.ReplaceAllStringFunc(members, func(token string) string {
		if token == `\-` {
			return token
		}
		return regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
	}) + "]"
}
