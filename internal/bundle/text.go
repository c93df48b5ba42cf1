package bundle

import (
	"archive/zip"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

const (
	includeFile   = "include-file://"
	includeBase64 = "include-base64://"
)

func (d *decoder) options(application string, n *yamltree.Node) map[string]Text {
	var options map[string]Text
	for _, entry := range d.entries(n, "options") {
		if text, ok := d.option(application, entry); ok {
			put(&options, entry.Key, text)
		}
	}
	return options
}

// option is userText for an option of one application, or with no application for
// an override. It names the option among the skipped values if it is one.
func (d *decoder) option(application string, entry yamltree.Entry) (Text, bool) {
	before := len(d.bundle.Skipped)
	text, ok := d.userText(entry, diag.OptionField)
	if len(d.bundle.Skipped) > before {
		d.bundle.Skipped[before].Application, d.bundle.Skipped[before].Option = application, entry.Key
	}
	return text, ok
}

// dropOverridden drops each of the files' options that a skipped one would beat.
func (d *decoder) dropOverridden() {
	for _, skipped := range d.bundle.Skipped {
		for name, app := range d.bundle.Applications {
			applies := skipped.Application == "" || skipped.Application == name
			if applies && !app.Options[skipped.Option].Explicit {
				delete(app.Options, skipped.Option)
			}
		}
	}
}

func (d *decoder) decodeOverrides(n *yamltree.Node) {
	for _, entry := range d.entries(n, "overrides") {
		if text, ok := d.option("", entry); ok {
			d.bundle.Overrides[entry.Key] = text
		}
	}
}

func (d *decoder) annotations(n *yamltree.Node) map[string]Text {
	var annotations map[string]Text
	for _, entry := range d.entries(n, "annotations") {
		text, ok := d.userText(entry, diag.AnnotationField)
		if entry.Key == "" || strings.Contains(entry.Key, ".") {
			d.problems.Error(entry.At, diag.InvalidAnnotationKey{Key: diag.Excerpt(entry.Key)})
		} else if ok {
			// Only an option can be null. An empty annotation removes the key.
			text.Null = false
			put(&annotations, entry.Key, text)
		}
	}
	return annotations
}

// userText returns an option or an annotation, with any include read. It may be
// a secret, so no message quotes it.
func (d *decoder) userText(entry yamltree.Entry, field diag.BundleField) (Text, bool) {
	n, at := entry.Value, entry.SetAt()
	if n.IsNull() {
		return Text{At: at, Null: true}, true
	}
	what := diag.BundleValue{Field: field, Key: diag.Excerpt(entry.Key)}
	if !d.checkKind(n, yamltree.Scalar, what) {
		return Text{}, false
	}
	text := Text{At: at, Bare: n.Bare}
	switch {
	case IsInclude(n.Text):
		contents, err := d.include(n)
		if d.skipMissing && errors.Is(err, fs.ErrNotExist) {
			d.bundle.Skipped = append(d.bundle.Skipped, Skipped{})
			return Text{}, false
		}
		if err != nil {
			d.problems.Error(n.At, diag.IncludeFailed{Value: what, Cause: err.Error()})
			return Text{}, false
		}
		text = Text{Content: sensitive.Secret(contents), At: at, Included: true}
	case n.Secret:
		text.Content = sensitive.Secret(n.Text)
	default:
		text.Content = sensitive.Classify(entry.Key, n.Text)
	}
	if !utf8.ValidString(text.Content.Reveal()) {
		d.problems.Error(n.At, diag.ValueNotUTF8{Value: what})
		return Text{}, false
	}
	return text, true
}

// IsInclude reports whether a value stands for the contents of a file.
func IsInclude(text string) bool {
	return strings.HasPrefix(text, includeFile) || strings.HasPrefix(text, includeBase64)
}

// IncludeOf returns the value that stands for the text of a file.
func IncludeOf(path string) string {
	return includeFile + path
}

// IncludedPath returns the path that a value includes, or else "".
func IncludedPath(text string) string {
	if !IsInclude(text) {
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
	if d.includedBytes > MaxIncluded {
		return "", tooMuch
	}
	data, err := n.Origin.ReadFile(path, MaxIncludeSize)
	if errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) {
		// A damaged entry takes time to unpack too, so it counts towards the limit.
		d.includedBytes += MaxIncludeSize
	}
	if err != nil {
		if local, pathErr := n.Origin.Path(path); pathErr == nil {
			path = local
		}
		return "", fmt.Errorf("%s: %w", path, withoutPath(err))
	}
	d.includedBytes += len(data)
	if d.includedBytes > MaxIncluded {
		return "", tooMuch
	}
	if strings.HasPrefix(n.Text, includeBase64) {
		return base64.StdEncoding.EncodeToString(data), nil
	}
	return string(data), nil
}
