package yamltree

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// isJSON reports whether text is for package json to read. The YAML library
// refuses some JSON, such as the surrogate pairs that Python writes. Text that is
// not UTF-8 is left for it to refuse, since package json would alter it.
func isJSON(text []byte) bool {
	return json.Valid(text) && utf8.Valid(text)
}

// jsonReader turns JSON into the nodes that the YAML library would give.
type jsonReader struct {
	decoder *json.Decoder
	text    []byte
	// line is the line at offset, where the last token ended.
	line, offset int
}

func parseJSON(text []byte) (*yaml.Node, error) {
	r := &jsonReader{decoder: json.NewDecoder(bytes.NewReader(text)), text: text, line: 1}
	r.decoder.UseNumber()
	return r.value()
}

func (r *jsonReader) value() (*yaml.Node, error) {
	token, err := r.decoder.Token()
	if err != nil {
		return nil, err
	}
	end := int(r.decoder.InputOffset())
	r.line += countLines(r.text[r.offset:end]) - 1
	r.offset = end

	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch token := token.(type) {
	case json.Delim:
		return node, r.fill(node, token)
	case string:
		node.Value, node.Style = token, yaml.DoubleQuotedStyle
	case nil:
		node.Value = "null"
	default:
		node.Value = fmt.Sprint(token)
	}
	return node, nil
}

// fill reads the rest of an array or an object. In the library's nodes, an
// object's keys and values alternate.
func (r *jsonReader) fill(node *yaml.Node, opening json.Delim) error {
	node.Kind = yaml.SequenceNode
	if opening == '{' {
		node.Kind = yaml.MappingNode
	}
	for r.decoder.More() {
		child, err := r.value()
		if err != nil {
			return err
		}
		node.Content = append(node.Content, child)
	}
	_, err := r.decoder.Token()
	return err
}
