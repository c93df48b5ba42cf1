package bundle

import (
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

var (
	// plainText needs no quotes in any version of YAML, keywords aside.
	plainText = regexp.MustCompile(`^(?:[A-Za-z/]|\.+/)[\w./@=:,+ -]*$`)
	// blockText is lines that survive as a "|" block, such as a certificate.
	blockText = regexp.MustCompile(`^[!-~][ -~]*(?:\n+[ -~]+)+\n?$`)
	// canonicalNumber is printed by YAML as it was written.
	canonicalNumber = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.0|\.\d*[1-9])?$`)
)

// stringNode returns text that every reader takes for a string. The library
// would leave "no" bare, which is false to Juju's YAML 1.1.
func stringNode(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: text, Style: yaml.DoubleQuotedStyle}
	_, isBool := ParseBool(text)
	if plainText.MatchString(text) && !isBool && !strings.EqualFold(text, "null") {
		n.Style = 0
	} else if blockText.MatchString(text) {
		n.Style = yaml.LiteralStyle
	}
	return n
}

func bareNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text}
}

func intNode(value int) *yaml.Node {
	return bareNode(strconv.Itoa(value))
}

func boolNode(value bool) *yaml.Node {
	return bareNode(strconv.FormatBool(value))
}

// looksTyped reports whether text without quotes is a boolean or a number.
func looksTyped(text string) bool {
	_, isBool := ParseBool(text)
	tag := bareNode(text).ShortTag()
	return isBool || tag == "!!int" || tag == "!!float"
}

// isCanonical reports whether text is the usual spelling of its typed value,
// and so is unlikely to be a string that YAML mistakes for one.
func isCanonical(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false") || canonicalNumber.MatchString(text)
}

func mappingNode() *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode}
}

// add gives a mapping one more key, unless value is nil, and returns it.
func add(mapping *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	if value != nil {
		mapping.Content = append(mapping.Content, stringNode(key), value)
	}
	return mapping
}

func unlessEmpty(n *yaml.Node) *yaml.Node {
	if len(n.Content) == 0 {
		return nil
	}
	return n
}

// renderMap returns a mapping in the order of its keys, or nil for an empty one.
func renderMap[V any](m map[string]V, render func(V) *yaml.Node) *yaml.Node {
	n := mappingNode()
	for key, value := range natural.All(m) {
		add(n, key, render(value))
	}
	return unlessEmpty(n)
}

// renderList returns a list, or nil for an empty one.
func renderList[V any](values []V, render func(V) *yaml.Node) *yaml.Node {
	n := &yaml.Node{Kind: yaml.SequenceNode}
	for _, value := range values {
		n.Content = append(n.Content, render(value))
	}
	return unlessEmpty(n)
}
