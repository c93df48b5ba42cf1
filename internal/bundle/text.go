package bundle

import (
	"archive/zip"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
)

const (
	includeFile   = "include-file://"
	includeBase64 = "include-base64://"
)

func (d *decoder) options(n *yamltree.Node) map[string]Text {
	var options map[string]Text
	for _, entry := range d.entries(n, "options") {
		if text, ok := d.userText(entry, "option"); ok {
			put(&options, entry.Key, text)
		}
	}
	return options
}

func (d *decoder) decodeOverrides(n *yamltree.Node) {
	for _, entry := range d.entries(n, "overrides") {
		if text, ok := d.userText(entry, "option"); ok {
			d.bundle.Overrides[entry.Key] = Override{Text: text, Optional: true}
		}
	}
}

func (d *decoder) annotations(n *yamltree.Node) map[string]Text {
	var annotations map[string]Text
	for _, entry := range d.entries(n, "annotations") {
		text, ok := d.userText(entry, "annotation")
		if strings.Contains(entry.Key, ".") {
			d.problems.Errorf(entry.At, "annotation key %.80q holds a dot, which Juju refuses", entry.Key).Hintf("use a hyphen")
		} else if ok {
			// Only an option can be null. An empty annotation removes the key.
			text.Null = false
			put(&annotations, entry.Key, text)
		}
	}
	return annotations
}

// userText returns an option or an annotation, with any include read. It may
// be a secret, so no message quotes it. Its position is the key's, which stays
// with the application when the value is an alias.
func (d *decoder) userText(entry yamltree.Entry, what string) (Text, bool) {
	n := entry.Value
	if n.IsNull() {
		return Text{At: entry.At, Null: true}, true
	}
	what = fmt.Sprintf("%s %.80q", what, entry.Key)
	if !d.is(n, yamltree.Scalar, what) {
		return Text{}, false
	}
	text := Text{Value: n.Text, At: entry.At, Bare: n.Bare}
	if isInclude(n.Text) {
		contents, err := d.include(n)
		if err != nil {
			d.problems.Errorf(n.At, "cannot include a file in %s: %v", what, err)
			return Text{}, false
		}
		text = Text{Value: contents, At: entry.At, Included: true}
	}
	if !utf8.ValidString(text.Value) {
		d.problems.Errorf(n.At, "%s is not UTF-8 text", what).Hintf("use %s for binary data", includeBase64)
		return Text{}, false
	}
	return text, true
}

func isInclude(text string) bool {
	return strings.HasPrefix(text, includeFile) || strings.HasPrefix(text, includeBase64)
}

// IncludedPath returns the path that a value includes, or else "".
func IncludedPath(text string) string {
	if !isInclude(text) {
		return ""
	}
	_, path, _ := strings.Cut(text, "://")
	return strings.TrimSpace(path)
}

// include returns the contents that a value names. They are never searched
// for further includes.
func (d *decoder) include(n *yamltree.Node) (string, error) {
	path := IncludedPath(n.Text)
	if path == "" {
		return "", errors.New("the path is empty")
	}
	tooMuch := fmt.Errorf("the includes together pass the limit of %d MiB", MaxIncluded>>20)
	if d.included > MaxIncluded {
		return "", tooMuch
	}
	data, err := n.Origin.ReadFile(path, MaxIncludeSize)
	if errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) {
		// A damaged entry costs as much to unpack as a sound one.
		d.included += MaxIncludeSize
	}
	if err != nil {
		if local, pathErr := n.Origin.Path(path); pathErr == nil {
			path = local
		}
		return "", fmt.Errorf("%s: %w", path, withoutPath(err))
	}
	if d.included += len(data); d.included > MaxIncluded {
		return "", tooMuch
	}
	if strings.HasPrefix(n.Text, includeBase64) {
		return base64.StdEncoding.EncodeToString(data), nil
	}
	return string(data), nil
}
