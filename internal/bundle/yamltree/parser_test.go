package yamltree_test

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// show writes a node in flow style, with the line of each key.
func show(n *yamltree.Node) string {
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, show(item))
	}
	for _, entry := range n.Entries {
		parts = append(parts, fmt.Sprintf("%s@%d:%s", entry.Key, entry.At.Line, show(entry.Value)))
	}
	switch n.Kind {
	case yamltree.List:
		return "[" + strings.Join(parts, " ") + "]"
	case yamltree.Mapping:
		return "{" + strings.Join(parts, " ") + "}"
	case yamltree.Null:
		return "~"
	}
	return n.Text
}

// parse returns the documents of the last file, or the first problem.
func parse(files ...string) string {
	var parser yamltree.Parser
	var shown []string
	for _, text := range files {
		documents, problem := parser.Parse("f", []byte(text), yamltree.Origin{})
		if problem != nil {
			return wording.Of(problem).String()
		}
		shown = nil
		for _, document := range documents {
			shown = append(shown, show(document))
		}
	}
	return strings.Join(shown, " --- ")
}

// decode is yamltree.Decode, with its problems as an error.
func decode(name string, data []byte, value any) error {
	problems, err := yamltree.Decode(name, data, value)
	return cmp.Or(err, wording.Err(problems))
}

func asUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func asUTF32(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, r := range text {
		data = order.AppendUint32(data, uint32(r))
	}
	return string(data)
}

// savedForms returns one mapping as editors and tools save it.
func savedForms() map[string]string {
	forms := map[string]string{}
	for format, text := range map[string]string{
		"YAML": "a: é/😀\nb: |\n  x\n  z\n",
		"JSON": "\t" + `{"a":"\u00e9\/\ud83d\ude00",` + "\n\t" + `"b":"x\nz\n"}`,
	} {
		const mark = "\ufeff"
		forms[format] = text
		forms[format+" with a mark"] = mark + text
		forms[format+" with two marks"] = mark + mark + text
		forms[format+" with CRLF"] = strings.ReplaceAll(text, "\n", "\r\n")
		forms[format+" with CR"] = strings.ReplaceAll(text, "\n", "\r")
		forms[format+" in UTF-16LE"] = asUTF16(binary.LittleEndian, mark+text)
		forms[format+" in UTF-16BE"] = asUTF16(binary.BigEndian, mark+text)
		forms[format+" in UTF-32LE"] = asUTF32(binary.LittleEndian, mark+text)
		forms[format+" in UTF-32BE"] = asUTF32(binary.BigEndian, mark+text)
	}
	return forms
}

func TestEncodingsParseAlike(t *testing.T) {
	const want = "{a@1:é/😀 b@2:x\nz\n}"
	for name, text := range savedForms() {
		for _, got := range []string{parse(text), parse("k: &earlier 1", text)} {
			if got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestEncodingsDecodeAlike(t *testing.T) {
	for name, text := range savedForms() {
		var got struct{ A, B string }
		err := decode("f", []byte(text), &got)
		if err != nil || got.A != "é/😀" || got.B != "x\nz\n" {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestDecodeNamesTheFileOfAFault(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\nb: @": "f:2: cannot parse YAML",
		"a: [1]":     "f: yaml: unmarshal errors",
		`{"a": [1]}`: "f: A cannot be a JSON array",
	} {
		var value struct{ A string }
		if err := decode("f", []byte(text), &value); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestLargeIntegersKeepEveryDigit(t *testing.T) {
	const number = "9007199254740993"
	for _, text := range []string{"n: " + number, `{"n": ` + number + "}"} {
		var value struct{ N int64 }
		err := decode("f", []byte(text), &value)
		if got := fmt.Sprint(value.N); err != nil || got != number {
			t.Errorf("%s decodes to %s, %v", text, got, err)
		}
		if got := parse(text); got != "{n@1:"+number+"}" {
			t.Errorf("%s parses to %s", text, got)
		}
	}
}

func TestErrorLineAllowsForTheAnchorsOfEarlierFiles(t *testing.T) {
	got := parse("a: &x 1", "b: *x\nc:\n    d: 1\n  e: 2")
	if want := "f:4: cannot parse YAML: did not find expected key"; !strings.HasPrefix(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAliasesMergeKeysAndDocumentsAreResolved(t *testing.T) {
	for _, test := range []struct {
		name  string
		files []string
		want  string
	}{
		{"keys are text", []string{"0: a\nno: ~\n? ''\n: b"}, "{0@1:a no@2:~ @3:b}"},
		{"empty documents go", []string{"---\n---\na: 1\n---\n# x\n---\nb: 2"}, "{a@3:1} --- {b@7:2}"},
		{"own keys beat merged ones", []string{"- &x {a: 1, b: 1}\n- {a: 2, <<: *x}"}, "[{a@1:1 b@1:1} {a@2:2 b@1:1}]"},
		{"the first of a merged list wins", []string{"<<: [{a: 1}, {a: 2, b: 2}]"}, "{a@1:1 b@1:2}"},
		{"an anchor can be defined again", []string{"[&x 1, *x, &x 2, *x]"}, "[1 1 2 2]"},
		{"anchors outlive their file", []string{"a: &x [1]", "%YAML 1.1\n---\nb: *x"}, "{b@3:[1]}"},
		{"standard tags", []string{"[!!str null, !!binary aGk=]"}, "[null hi]"},
	} {
		if got := parse(test.files...); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestFaultsNameTheirCauseAndLine(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n  b: 1\n\tc: 2":                 "f:3: the line is indented with a tab",
		asUTF16(binary.LittleEndian, "a: 1"): "f:1: the line contains a control character (remove it, or save the file as UTF-8)",
		"a: 1\nb: caf\xe9":                   "f:2: the line is not valid UTF-8",
		"a: 1\nb: \x1b[0m":                   "f:2: the line contains a control character",
		"a:\n\u00a0\u00a0b: 1":               "f:2: the key contains a non-breaking space",
		"a:\u00a01\nb: 2":                    "f:1: the line contains a non-breaking space",
		"```yaml\na: 1\n```":                 "f:1: the line is a Markdown code fence",
		"// note\n{\"a\": 1}":                "f:1: the line is not a YAML comment",
		"// note\n{\n  \"a\": {\n  }\n}":     "f:1: the line is not a YAML comment",
		"a:\n  b:\n    c: 1\n   d: 2\ne: 3":  "f:4: cannot parse YAML: did not find expected key (check the indentation",
		"a: 1\nb: \"open\nc: 2\n":            "f:2: cannot parse YAML: found unexpected end of stream (a quote is not closed)",
		"a: 1\nb: *absent\nc: 2":             "f:2: the alias refers to an anchor that is not defined",
		"a: &x\n  b: *x":                     "f:2: the alias refers to a value that contains it",
		"a: 1\nb: {{ name }}":                "f:2: a key cannot be a mapping (fill in a {{ template }} first",
		"a: !include x":                      "f:1: the value has a YAML tag",
		"a: 1\rb: @\rc: 2":                   "f:2: cannot parse YAML: found character that cannot start any token",
		"a: 1\nb\nc: 2\n":                    "f:2: cannot parse YAML: could not find expected ':'",
		"a: 1\nb: [1,\n":                     "f:2: cannot parse YAML: did not find expected node content",
		"a: &x 1\n---\nb: *x\nc: @":          "f:4: cannot parse YAML",
		"{\"a\":\n\"caf\xe9\"}":              "f:2: the line is not valid UTF-8",
		"a:\n  b: [1\n  c: 2\n  d: |\n    x": "f:2: cannot parse YAML: did not find expected ',' or ']' (a bracket is not closed",
		"a: 1\nb: &%x 1\nc: *x":              "f:2: cannot parse YAML: did not find expected alphabetic",
		`a: "\q"`:                            "f:1: cannot parse YAML: found unknown escape character (use single quotes",
		"a: {<<: 1}":                         "f:1: the merge key << needs a mapping",
	} {
		// An earlier file's anchors must not move the line.
		for _, got := range []string{parse(text), parse("k: &earlier 1", text)} {
			if !strings.HasPrefix(got, want) {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestFilesPastTheLimitsAreRefused(t *testing.T) {
	laughs := "- &a0 [x]\n"
	for i := range 30 {
		laughs += fmt.Sprintf("- &a%d [*a%d, *a%[2]d]\n", i+1, i)
	}
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for _, test := range []struct{ text, want string }{
		{strings.Repeat("x", yamltree.MaxFileSize+1), "larger than the limit of 16 MiB"},
		{"[" + strings.Repeat("1,", yamltree.MaxValues) + "]", "more than the limit of 1000000 values"},
		{strings.Repeat("---\na: 1\n", 1000), "more than the limit of 100 documents"},
		{laughs, "with its aliases expanded"},
		{"[&x " + strings.Repeat("x", 1<<20) + strings.Repeat(", *x", 64) + "]", "with its aliases expanded"},
		{nested(100), "deeper than the limit of 64 levels"},
		{nested(100_000), "deeper than the limit of 64 levels"},
	} {
		if got := parse(test.text); !strings.Contains(got, test.want) {
			t.Errorf("%.20q: got %.80q, want %q", test.text, got, test.want)
		}
	}
}
