package yamltree_test

import (
	"encoding/binary"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// wantStarts checks how the result of parsing each text starts.
func wantStarts(t *testing.T, wants map[string]string) {
	t.Helper()
	for text, want := range wants {
		if got := parse(text); !strings.HasPrefix(got, want) {
			t.Errorf("%.80q: got %.200q, want %q", text, got, want)
		}
	}
}

func TestUnknownTagIsRefusedWithOneMarkOrTwo(t *testing.T) {
	const refused = "f:1: the value has a YAML tag"
	wantStarts(t, map[string]string{"pw: !Xy12": refused, "pw: !!Xy12": refused, "pw: !!include f": refused})
}

func TestTagsThatPythonWritesAreRead(t *testing.T) {
	wantStarts(t, map[string]string{"[!!python/unicode a, !!python/long 1, !!python/tuple [b]]": "[a 1 [b]]"})
}

func TestDamagedUTF16AndUTF32AreRefused(t *testing.T) {
	const refused = "f: cannot decode the file"
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		start := asUTF16(order, "\ufeffa: x")
		loneSurrogate := string(order.AppendUint16(nil, 0xd83d))
		wantStarts(t, map[string]string{
			start + loneSurrogate + asUTF16(order, "y"): refused,
			start + "y":                      refused,
			start + asUTF16(order, "\ufffd"): "{a@1:x\ufffd}",
			asUTF32(order, "\ufeffa: x") + string(order.AppendUint32(nil, 0x110000)): refused,
			asUTF32(order, "\ufeffa: x\ufffd"):                                       "{a@1:x\ufffd}",
		})
	}
}

func TestNextLineCharacterIsKeptInAJSONString(t *testing.T) {
	wantStarts(t, map[string]string{"{\"a\": \"x\u0085y\"}": "{a@1:x\u0085y}"})
}

func TestKeyThatAVarHasTwiceIsReported(t *testing.T) {
	parser := yamltree.Parser{Variables: []yamltree.Var{{Name: "m", Value: "{a: 1, a: 2}"}}}
	if _, problem := parser.Parse("f", []byte("variables: {m: &m {}}"), yamltree.Origin{}); problem != nil {
		t.Fatal(wording.Of(problem))
	}
	got := wording.Lines(parser.DuplicateKeys(false))
	if !strings.HasPrefix(got, "error: --var m") || !strings.Contains(got, `key "a" is written twice`) {
		t.Errorf("got %q, want an error about the key", got)
	}
}

func TestAliasTakesTheAnchorThatWasWrittenLast(t *testing.T) {
	wantStarts(t, map[string]string{"a: &x [&x 1]\nb: *x": "{a@1:[1] b@2:1}"})
}

// The total that is allocated bounds both the memory and the work.
func TestCostlyFilesAreRefusedCheaply(t *testing.T) {
	const turn = "#\n #\n"
	var keys strings.Builder
	for i := range 490_000 {
		fmt.Fprintf(&keys, "k%d: 1, ", i)
	}
	for name, text := range map[string]string{
		"comments indented by turns": "a:\n" + strings.Repeat(turn, yamltree.MaxFileSize/len(turn)-1),
		"keys split by U+0085":       strings.Repeat("a:\u0085", 4_000_000),
		"nested merge keys":          strings.Repeat("{<<: ", 62) + "{" + keys.String() + strings.Repeat("}", 63),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := parse(text)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<30 || !strings.Contains(got, "the limit of") {
			t.Errorf("%s: allocated %d MiB, but got %.80q", name, allocated>>20, got)
		}
	}
}

func TestDepthCountsWhatAnAliasHolds(t *testing.T) {
	nest := func(depth int, text string) string {
		return strings.Repeat("[", depth) + text + strings.Repeat("]", depth)
	}
	anchor := "a: &x " + nest(33, "1") + "\nb: "
	wantStarts(t, map[string]string{
		anchor + nest(33, "*x"): "f:2: values nest deeper than the limit of 64 levels",
		anchor + nest(30, "*x"): "{a@1:",
	})
}

func TestQuoteThatALaterLineClosesIsTracedToItsStart(t *testing.T) {
	if got := parse("a: \"x\nb: 1\nc: \"y\""); !strings.HasPrefix(got, "f:3: ") || !strings.Contains(got, "line 1") {
		t.Errorf("got %q, want lines 3 and 1", got)
	}
}

func TestFaultInsideAQuoteOfTwoLinesKeepsItsOwnHint(t *testing.T) {
	if got := parse("a: \"x\n  C:\\dir\""); !strings.Contains(got, "line 1") || !strings.Contains(got, "use single quotes") {
		t.Errorf("got %q, want the quote's line and the hint about backslashes", got)
	}
}

func TestNoBreakSpaceAfterAQuotedHashIsBlamed(t *testing.T) {
	const blamed = "f:2: the line contains a non-breaking space"
	wantStarts(t, map[string]string{"a:\n  b: \"x #y\"\u00a0\n  c: 1": blamed, "a:\n  b: 'x #y'\u00a0\n  c: 1": blamed})
}

func TestNoBreakSpaceInACommentIsNotBlamed(t *testing.T) {
	wantStarts(t, map[string]string{
		"a:\n    b: 1\n# a '\u00a0' b\n  c: 2": "f:4: cannot parse YAML",
		"a:\n    b: 1\n# a\u00a0note\n  c: 2":  "f:4: cannot parse YAML",
		"a:\n    b: 1 # a\u00a0note\n  c: 2":   "f:3: cannot parse YAML",
	})
}
