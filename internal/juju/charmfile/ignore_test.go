package charmfile

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// In ignoreCases, a path that ends in a slash is a directory.
var ignoreCases = []struct {
	rules         string
	ignored, kept []string
}{
	{"# a\n\n  \n", nil, []string{"a", "# a"}},
	{"a", []string{"a", "a/", "x/y/a"}, []string{"ab", "ba", "A"}},
	{"  a \t", []string{"a"}, []string{"a "}},
	{"/a", []string{"a"}, []string{"x/a"}},
	{"a/", []string{"a/", "x/a/"}, []string{"a"}},
	{"a/b", []string{"a/b", "x/a/b"}, []string{"xa/b"}},
	{"*.p?c", []string{".pyc", "x/a.pyc"}, []string{"a.pc", "a.p/c", "apyc"}},
	{"/a/*", []string{"a/b"}, []string{"a/", "a/b/c"}},
	{"/a/**", []string{"a/b", "a/b/c"}, []string{"a/"}},
	{"/a/**/b", []string{"a/b", "a/x/y/b"}, []string{"ab", "a/xb"}},
	{"**/a", []string{"a", "x/a"}, []string{"xa"}},
	{"[a-c^]", []string{"b", "^"}, []string{"d", "-"}},
	{`[!a\-c\]]`, []string{"b"}, []string{"a", "-", "]"}},
	{"*.{o,s{o,a}}", []string{"a.o", "a.so", "a.sa"}, []string{"a.s"}},
	{"a,b}", []string{"a,b}"}, []string{"a"}},
	{"*.key\n!ca.key", []string{"tls.key"}, []string{"ca.key"}},
	{"!ca.key\r*.key", []string{"ca.key"}, nil},
	{"\\#a\n\\!b\nc\\ \n\\*", []string{"#a", "!b", "c ", "*"}, []string{"c", "d"}},
}

func TestIgnoreRulesLeaveOutOnlyWhatTheyMatch(t *testing.T) {
	for _, c := range ignoreCases {
		rules, err := readIgnoreRules(strings.NewReader(c.rules))
		if err != nil {
			t.Fatalf("%q: %v", c.rules, err)
		}
		for want, paths := range map[bool][]string{true: c.ignored, false: c.kept} {
			for _, path := range paths {
				if got := rules.match(strings.CutSuffix(path, "/")); got != want {
					t.Errorf("%q: %q is ignored: got %t, want %t", c.rules, path, got, want)
				}
			}
		}
	}
}

func TestFaultyIgnoreRulesNameTheirFault(t *testing.T) {
	for text, want := range map[string]string{
		"a\n[b":      `line 2: the pattern has a "["`,
		"{a,b":       `line 1: the pattern has a "{"`,
		"[z-a]":      "line 1: the pattern has a class that matches nothing",
		"caf\xe9":    "line 1: the pattern is not valid UTF-8",
		"a\x00b\x00": "save it as UTF-8",
	} {
		if _, err := readIgnoreRules(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got error %v, want %q", text, err, want)
		}
	}
}

func TestAnyEscapedNameMatchesOnlyItself(t *testing.T) {
	r, alphabet := rand.New(rand.NewPCG(1, 2)), []rune(`aé.*?[]{},!#\ ^$(|+-`)
	for range 1000 {
		var name, pattern string
		for range 1 + r.IntN(6) {
			c := string(alphabet[r.IntN(len(alphabet))])
			name, pattern = name+c, pattern+`\`+c
		}
		rules, err := readIgnoreRules(strings.NewReader(pattern))
		if err != nil || !rules.match(name, false) || !rules.match("x/"+name, false) || rules.match(name+"x", false) || rules.match("x"+name, false) {
			t.Fatalf("%q does not match just %q: %v", pattern, name, err)
		}
	}
}

func FuzzIgnoreRules(f *testing.F) {
	for _, c := range ignoreCases {
		f.Add(c.rules, "a/b.key")
	}
	f.Fuzz(func(t *testing.T, text, path string) {
		rules, err := readIgnoreRules(strings.NewReader(text))
		if err != nil {
			return
		}
		if rules.match(path, false) && len(rules) == 1 && !rules.match(path, true) {
			t.Errorf("%q ignores %q as a file, but not as a directory", text, path)
		}
		if append(rules, mustParseRules("!**")...).match(path, true) {
			t.Errorf("after %q, the last rule does not decide about %q", text, path)
		}
	})
}
