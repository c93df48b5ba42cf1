package render

import (
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
)

// canonicalNumber matches a number that YAML prints as it was written.
var canonicalNumber = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.0|\.\d*[1-9])?$`)

func bareNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text}
}

func intNode(value int) *yaml.Node {
	return bareNode(strconv.Itoa(value))
}

// looksTyped reports whether text without quotes is a boolean or a number.
func looksTyped(text string) bool {
	_, isBool := bundle.ParseBool(text)
	tag := bareNode(text).ShortTag()
	return isBool || tag == "!!int" || tag == "!!float"
}

// isCanonical reports whether text is the usual spelling of a boolean or a number.
// Any other spelling may be a string that YAML mistakes for one.
func isCanonical(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false") || canonicalNumber.MatchString(text)
}
