package export

import (
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

const trustOption = "trust"

// bareTypes are written without quotes. Juju's own settings say "bool".
var bareTypes = []string{"bool", "boolean", "float", "int"}

// SecretsDir holds every file that an exported bundle names.
const SecretsDir = "secrets"

// valueWriter turns live options, annotations and uploads into a bundle's, and keeps track
// of those that cannot be written in it.
type valueWriter struct {
	policy SecretPolicy
	// inModel are the model's Juju secrets, and referredTo those that an option names.
	inModel    model.Secrets
	referredTo map[string]*bundle.Secret
	files      map[string]sensitive.Value
	downloads  map[Upload]Download
	// omittedSecrets and omittedIncludes name what was left out, as OWNER.NAME.
	omittedSecrets, omittedIncludes []string
}

func newValueWriter(opts Options, inModel model.Secrets) *valueWriter {
	return &valueWriter{
		policy: opts.Secrets, downloads: opts.Downloads, inModel: inModel,
		referredTo: map[string]*bundle.Secret{}, files: map[string]sensitive.Value{},
	}
}

// options returns those that are set. wasSecret is what the record says was secret.
func (w *valueWriter) options(live *model.Application, wasSecret []string) map[string]bundle.Text {
	options := map[string]bundle.Text{}
	for name, option := range natural.All(live.Settings.Options) {
		if !option.Set || name == trustOption {
			continue
		}
		value := classify(name, option.Value, wasSecret)
		switch option.Type {
		case "boolean":
			// A switch such as "require-password" is no secret, whatever its name.
			value = sensitive.Plain(option.Value)
		case "secret":
			value = sensitive.Plain(w.secretReference(option.Value))
		}
		if text, ok := w.text(live.Name, "options", name, value); ok {
			text.Bare = slices.Contains(bareTypes, option.Type)
			options[name] = text
		}
	}
	return options
}

// secretReference returns a Juju secret's name in place of its URI, which no other
// model has. The bundle lists it with no content, so it must exist there too.
func (w *valueWriter) secretReference(uri string) string {
	secret := w.inModel.At(uri)
	if secret == nil || secret.Name == "" {
		return uri
	}
	w.referredTo[secret.Name] = &bundle.Secret{}
	return bundle.SecretReference(secret.Name)
}

func (w *valueWriter) annotations(owner string, live map[string]string, wasSecret []string) map[string]bundle.Text {
	annotations := map[string]bundle.Text{}
	for key, value := range natural.All(live) {
		if text, ok := w.text(owner, "annotations", key, classify(key, value, wasSecret)); ok {
			annotations[key] = text
		}
	}
	return annotations
}

// classify never masks an empty value, which would leave it out of the bundle.
func classify(name, text string, wasSecret []string) sensitive.Value {
	if text == "" {
		return sensitive.Plain(text)
	}
	return sensitive.ClassifyLive(name, text, wasSecret)
}

// text returns a value as the bundle will have it, unless it is left out.
//
// A live value that starts like an include is never written as it is. Whoever set
// it could otherwise make the next deploy read any file of the operator's.
func (w *valueWriter) text(owner, section, name string, value sensitive.Value) (bundle.Text, bool) {
	likeInclude := bundle.IsInclude(value.Reveal())
	switch {
	case w.policy == IncludeSecrets && (value.IsSecret() || likeInclude):
		file := path.Join(SecretsDir, owner, section, fileName(name))
		w.files[file] = value
		return bundle.Text{Content: sensitive.Plain(bundle.IncludeOf(file))}, true
	case likeInclude:
		w.omittedIncludes = append(w.omittedIncludes, owner+"."+name)
		return bundle.Text{}, false
	case w.policy == OmitSecrets && value.IsSecret():
		w.omittedSecrets = append(w.omittedSecrets, owner+"."+name)
		return bundle.Text{}, false
	}
	return bundle.Text{Content: value}, true
}

var unsafeInFileName = regexp.MustCompile(`[^A-Za-z0-9_.-]|^\.`)

// fileName escapes a key, so that it cannot name another directory.
func fileName(key string) string {
	return unsafeInFileName.ReplaceAllStringFunc(key, func(unsafe string) string { return fmt.Sprintf("%%%X", unsafe) })
}

func (w *valueWriter) warnings() diag.List {
	var problems diag.List
	if len(w.omittedSecrets) > 0 {
		problems.Warn(diag.Pos{}, diag.SecretsNotExported{Names: w.omittedSecrets})
	}
	if len(w.referredTo) > 0 {
		problems.Warn(diag.Pos{}, diag.SecretContentNotExported{Secrets: natural.Keys(w.referredTo)})
	}
	if len(w.omittedIncludes) > 0 {
		problems.Warn(diag.Pos{}, diag.IncludesNotExported{Names: w.omittedIncludes})
	}
	return problems
}
