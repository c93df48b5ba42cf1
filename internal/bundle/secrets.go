package bundle

import (
	"encoding/base64"
	"regexp"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

const (
	secretScheme = "secret:"
	// Base64Suffix ends a key of a secret's content whose value is written in base64.
	Base64Suffix = "#base64"
	// maxSecretSize is Juju's limit on a secret's values, in base64, which every backend can hold.
	maxSecretSize = 1_000_000
)

var (
	secretKeys = Schema{
		section:   diag.SecretSection,
		known:     []string{"content"},
		wrongKeys: map[string]string{"data": "content", "value": "content", "values": "content"},
	}
	// contentKey is Juju's rule for the keys of a secret.
	contentKey = regexp.MustCompile(`^[a-z](-?[a-z0-9]){2,}$`)
)

// Secret is one entry of the secrets section.
type Secret struct {
	At diag.Pos
	// Content holds values that are all secret, and that need not be text. Without
	// any, the secret must be in the model already.
	Content map[string]Text
	// Unread marks a secret whose content is stated, but could not all be read.
	// Content is then empty.
	Unread bool
}

// StatesContent reports whether the bundle says what the secret holds.
func (s *Secret) StatesContent() bool {
	return len(s.Content) > 0 || s.Unread
}

// SecretReference returns the value by which an option refers to a named secret.
func SecretReference(name string) string {
	return secretScheme + name
}

// SecretName returns what follows "secret:" in an option, which is a name or the
// rest of a URI. Only the charm knows whether the option is meant that way.
func (t Text) SecretName() (name string, found bool) {
	return strings.CutPrefix(strings.TrimSpace(t.Content.Reveal()), secretScheme)
}

func (d *decoder) decodeSecrets() {
	for name, s := range natural.All(d.draft.secrets) {
		if name == "" || name != strings.TrimSpace(name) || strings.HasPrefix(name, secretScheme) {
			d.problems.Error(s.at, diag.InvalidSectionName{Section: diag.SecretSection, Name: diag.Excerpt(name)})
			continue
		}
		secret := &Secret{At: s.at, Unread: s.malformed}
		if content := s.fields["content"]; !content.IsNull() {
			secret.Content = d.secretContent(diag.Excerpt(name), content)
			secret.Unread = secret.Content == nil
		}
		put(&d.bundle.Secrets, name, secret)
	}
}

// secretContent returns nil unless all of it can be read, since a part of the
// content would replace the whole. The name is only for problems.
func (d *decoder) secretContent(name string, n *yamltree.Node) map[string]Text {
	if n.IsEmpty() {
		d.problems.Error(n.At, diag.EmptySecretContent{Secret: name})
		return nil
	}
	content, size := map[string]Text{}, 0
	entries := d.entries(n, diag.SecretContentField)
	for _, entry := range entries {
		key, text, ok := d.secretValue(name, entry)
		if _, repeated := content[key]; repeated {
			d.problems.Error(entry.At, diag.SecretKeyRepeated{Secret: name, Key: diag.Excerpt(key)})
		} else if ok {
			content[key] = text
			size += base64.StdEncoding.EncodedLen(len(text.Content.Reveal()))
		}
	}
	if size > maxSecretSize {
		d.problems.Error(n.At, diag.SecretContentTooLarge{Secret: name, Size: size, Max: maxSecretSize})
		return nil
	}
	if len(content) == 0 || len(content) < len(entries) {
		return nil
	}
	return content
}

// secretValue reads one key of a secret's content. A key that is not valid, or
// that has no value, may be a misplaced password, so no message quotes it.
func (d *decoder) secretValue(name string, entry yamltree.Entry) (key string, text Text, ok bool) {
	key, encoded := strings.CutSuffix(entry.Key, Base64Suffix)
	switch {
	case entry.Value.IsNull():
		d.problems.Error(entry.At, diag.SecretKeyWithoutValue{Secret: name})
		return "", Text{}, false
	case strings.HasSuffix(key, "#file"):
		d.problems.Error(entry.At, diag.SecretKeyNamesFile{Secret: name})
		return "", Text{}, false
	case !contentKey.MatchString(key):
		d.problems.Error(entry.At, diag.InvalidSecretKey{Secret: name})
		return "", Text{}, false
	}
	if text, ok = d.userText(entry, diag.SecretKeyField); !ok {
		return "", Text{}, false
	}
	value := text.Content.Reveal()
	if encoded {
		decoded, err := base64.StdEncoding.DecodeString(value)
		if err != nil {
			d.problems.Error(entry.At, diag.SecretValueNotBase64{Secret: name, Key: diag.Excerpt(key)})
			return "", Text{}, false
		}
		value = string(decoded)
	}
	if value == "" {
		d.problems.Warn(entry.At, diag.EmptySecretValue{Secret: name, Key: diag.Excerpt(key)})
	}
	return key, Text{Content: sensitive.Secret(value), At: text.At, Included: text.Included}, true
}

// maskSecretContent masks every other value that is one of a secret's, as through an alias.
func (d *decoder) maskSecretContent() {
	isContent := map[string]bool{}
	for _, secret := range d.bundle.Secrets {
		for _, text := range secret.Content {
			isContent[strings.TrimSpace(text.Content.Reveal())] = true
		}
	}
	delete(isContent, "")
	if len(isContent) == 0 {
		return
	}
	mask := func(text Text) Text {
		if value := text.Content.Reveal(); isContent[strings.TrimSpace(value)] {
			text.Content = sensitive.Secret(value)
		}
		return text
	}
	all := append(d.bundle.Model.Texts(), d.bundle.Overrides)
	for _, app := range d.bundle.Applications {
		all = append(all, app.Options, app.Annotations)
	}
	for _, m := range d.bundle.Machines {
		all = append(all, m.Annotations)
	}
	for _, texts := range all {
		for key, text := range texts {
			texts[key] = mask(text)
		}
	}
	for _, actions := range d.bundle.Actions {
		for _, action := range actions.Stated {
			Param{Entries: action.Params}.with(mask)
		}
	}
}
