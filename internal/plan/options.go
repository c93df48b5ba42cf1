package plan

import (
	"errors"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/juju/charm/v12"
	"github.com/juju/juju/core/secrets"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

const (
	trustOption    = "trust"
	hostnameOption = "juju-external-hostname"
)

var (
	// kubernetesOption matches the settings that Juju itself gives an application there.
	kubernetesOption = regexp.MustCompile(`^(juju-external-hostname|juju-application-path|kubernetes-(service|ingress)-[a-z-]+)$`)
	// kubernetesTypes holds those of them that are not strings.
	kubernetesTypes = map[string]string{
		"kubernetes-service-annotations": "pairs", "kubernetes-ingress-allow-http": "boolean",
		"kubernetes-ingress-ssl-passthrough": "boolean", "kubernetes-ingress-ssl-redirect": "boolean",
	}
	secretName  = regexp.MustCompile(`(?i)pass(word|wd|phrase)|secret|token|credential|private|apikey|licen[sc]e|(^|[-_.])(keys?|pass|pwd?|psk|auth|salt|pin)$`)
	secretValue = regexp.MustCompile(`(?i)PRIVATE KEY|://[^/\s]*:[^/\s]*@|(password|secret|token)["']?\s*[:=]`)
)

// looksSecret errs towards masking: --show-secrets undoes it, and nothing undoes a leak.
func looksSecret(name string, values ...string) bool {
	return secretName.MatchString(name) || slices.ContainsFunc(values, secretValue.MatchString)
}

// readOptions returns what the bundle sets on an application, checked against
// the charm's types and spelt as the controller takes it.
func (b *builder) readOptions(app *application) []Setting {
	stated := map[string]bundle.Text{}
	maps.Copy(stated, app.Options)
	var declared map[string]charm.Option
	if app.metadata() != nil {
		declared = app.metadata().Config.Options
	}
	for name, override := range b.bundle.Overrides {
		if _, has := declared[name]; has && !stated[name].Explicit {
			stated[name] = override.Text
		}
	}
	var settings []Setting
	for name, text := range natural.All(stated) {
		option, known := declared[name]
		if !known && app.metadata() != nil && (!b.Model.Kubernetes || !kubernetesOption.MatchString(name)) {
			b.Problems.Errorf(text.At, "%s: charm %s has no option %q", app.Name, app.choice.Name, name).Suggest(name, natural.Keys(declared))
			continue
		}
		if text.Null {
			continue
		}
		if !known {
			option.Type = kubernetesTypes[name]
		}
		secret := text.Included || (option.Type != "boolean" && looksSecret(name, text.Value))
		value, err := coerce(text, option.Type)
		switch {
		case err == nil:
			settings = append(settings, Setting{Name: name, New: value, Secret: secret})
		case secret || option.Type == "secret":
			b.Problems.Errorf(text.At, "%s: option %s must be %v", app.Name, name, err)
		default:
			b.Problems.Errorf(text.At, "%s: option %s must be %v, not %.40q", app.Name, name, err, text.Value)
		}
	}
	return append(settings, b.readTrust(app)...)
}

// coerce spells a value for its type. The error completes "must be".
func coerce(text bundle.Text, optionType string) (string, error) {
	trimmed := strings.TrimSpace(text.Value)
	switch optionType {
	case "int":
		radix := 10
		if text.Bare {
			radix = 0 // Without quotes, YAML lets a number be hex or octal.
		}
		n, err := strconv.ParseInt(trimmed, radix, 64)
		if err != nil {
			return "", errors.New("a whole number")
		}
		return strconv.FormatInt(n, 10), nil
	case "float":
		f, err := strconv.ParseFloat(trimmed, 64)
		if err != nil || math.IsInf(f, 0) || math.IsNaN(f) {
			return "", errors.New("a number")
		}
		return strconv.FormatFloat(f, 'f', -1, 64), nil
	case "boolean":
		value, ok := bundle.ParseBool(trimmed)
		if !ok && trimmed != "1" && trimmed != "0" {
			return "", errors.New("true or false")
		}
		return strconv.FormatBool(value || trimmed == "1"), nil
	case "pairs":
		return strings.Join(slices.Sorted(strings.FieldsSeq(trimmed)), " "), nil
	case "secret":
		if _, err := secrets.ParseURI(text.Value); err != nil && text.Value != "" {
			return "", errors.New("a secret's URI")
		}
	}
	return text.Value, nil
}

// readTrust returns the trust setting, if the bundle states one that may be applied.
func (b *builder) readTrust(app *application) []Setting {
	if !app.Trust.Stated {
		return nil
	}
	setting := []Setting{{Name: trustOption, New: strconv.FormatBool(app.Trust.Value)}}
	unknown := app.live != nil && app.live.Settings == nil
	switch {
	case !app.Trust.Value || b.options.Trust || unknown || app.liveOption(trustOption).Value == "true":
		return setting
	case b.options.Force:
		b.Problems.Warnf(app.Trust.At, "%s asks for trust, and is left untrusted", app.Name).Hintf("--trust grants it")
	default:
		b.Problems.Errorf(app.Trust.At, "%s asks for trust, which gives it the model's cloud credential", app.Name).
			Hintf("--trust grants it; --force deploys it untrusted")
	}
	return nil
}

func (a *application) liveOption(name string) model.Option {
	if a.live == nil || a.live.Settings == nil {
		return model.Option{}
	}
	return a.live.Settings.Options[name]
}

// checkOverrides reports those that no charm has, if every charm is known.
func (b *builder) checkOverrides(allChecked bool) {
	if !allChecked || len(b.charms) < len(b.bundle.Applications) {
		return
	}
	var known []string
	for _, app := range b.apps {
		known = append(known, natural.Keys(app.metadata().Config.Options)...)
	}
	for name, override := range b.bundle.Overrides {
		if !slices.Contains(known, name) {
			severity := diag.Error
			if override.Optional {
				severity = diag.Warning
			}
			p := b.Problems.Addf(severity, override.At, "no charm of the bundle has an option %q", name)
			if near, ok := diag.Nearest(name, known); ok {
				p.Hintf("did you mean %q?", near)
			}
		}
	}
}

// changedOptions returns the settings that a live application lacks, and lists
// those set by hand.
func (b *builder) changedOptions(app *application) []Setting {
	var changed []Setting
	stated := map[string]bool{trustOption: app.Trust.Stated}
	for _, s := range app.settings {
		stated[s.Name] = true
		live := app.liveOption(s.Name)
		// A default may change with the charm, so there it is no match.
		sure := live.Set || !app.choice.Refresh || s.Name == trustOption
		if !sure || !app.sameValue(s.Name, live.Value, s.New) {
			s.Old, s.Secret = live.Value, s.Secret || secretValue.MatchString(live.Value)
			changed = append(changed, s)
		}
	}
	for name, live := range natural.All(app.live.Settings.Options) {
		if live.Set && !stated[name] {
			b.leave(Unstated, app.Name, Setting{Name: "option " + name, Old: live.Value, Secret: looksSecret(name, live.Value)})
		}
	}
	return changed
}

// sameValue compares integers as the floats that the API has made of them.
func (a *application) sameValue(name, live, wanted string) bool {
	if meta := a.metadata(); live == wanted || meta == nil || meta.Config.Options[name].Type != "int" {
		return live == wanted
	}
	x, errX := strconv.ParseFloat(live, 64)
	y, errY := strconv.ParseFloat(wanted, 64)
	return errX == nil && errY == nil && x == y
}
