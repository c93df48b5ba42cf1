package plan

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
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
		"kubernetes-service-annotations":     "pairs",
		"kubernetes-ingress-allow-http":      "boolean",
		"kubernetes-ingress-ssl-passthrough": "boolean",
		"kubernetes-ingress-ssl-redirect":    "boolean",
	}
)

// readOptions returns what the bundle sets on an application, checked against
// the charm's types and spelt as the controller takes it, and what it resets.
func readOptions(in Input, app application) (options []Setting, defaults []string, problems diag.List) {
	declared := app.declaredOptions()
	for name, text := range natural.All(statedOptions(in.Bundle, app)) {
		option, known := declared[name]
		ofJuju := in.Model.Kubernetes && kubernetesOption.MatchString(name)
		if !known && !ofJuju && app.metadata() != nil {
			problems.Error(text.At, app.undeclared(diag.CharmOption, name, natural.Keys(declared)))
			continue
		}
		if text.Null {
			defaults = append(defaults, name)
			continue
		}
		if isSecretOption(in, app, name, text) {
			setting, found := readSecretOption(in, app, name, text)
			if found.Errors() == 0 {
				options = append(options, setting)
			}
			problems = append(problems, found...)
			continue
		}
		problems = append(problems, warnOfIgnoredReference(in, app, name, text)...)
		if !known {
			option.Type = kubernetesTypes[name]
		}
		value, ok := coerce(text, option.Type)
		if !ok {
			problems.Error(text.At, diag.WrongOptionType{
				Application: app.name, Option: name, Type: option.Type, Value: text.Content.String(), Secret: text.Content.IsSecret(),
			})
			continue
		}
		setting := Setting{Name: name, New: value, Type: option.Type}
		if written := text.Content.Reveal(); written != value.Reveal() {
			setting.Written = sensitive.Secret(written)
		}
		options = append(options, setting)
	}
	trust, found := readTrust(in.Options, app)
	return append(options, trust...), defaults, append(problems, found...)
}

func (a application) declaredOptions() map[string]charm.Option {
	if a.metadata() == nil {
		return nil
	}
	return a.metadata().Config.Options
}

// statedOptions adds the bundle's overrides to the application's own options.
func statedOptions(b *bundle.Bundle, app application) map[string]bundle.Text {
	stated := map[string]bundle.Text{}
	maps.Copy(stated, app.spec.Options)
	for name, override := range b.Overrides {
		_, declared := app.declaredOptions()[name]
		if own, isStated := stated[name]; (declared || (isStated && app.metadata() == nil)) && !own.Explicit {
			stated[name] = override
		}
	}
	return stated
}

// coerce spells a value for its type, and reports whether it is of that type.
func coerce(text bundle.Text, optionType string) (sensitive.Value, bool) {
	trimmed := strings.TrimSpace(text.Content.Reveal())
	switch optionType {
	case "int":
		radix := 10
		if text.Bare {
			radix = 0 // Without quotes, YAML lets a number be hex or octal.
		}
		n, err := strconv.ParseInt(trimmed, radix, 64)
		if err != nil {
			return sensitive.Value{}, false
		}
		return text.Content.WithText(strconv.FormatInt(n, 10)), true
	case model.FloatType:
		f, err := strconv.ParseFloat(trimmed, 64)
		if err != nil || math.IsInf(f, 0) || math.IsNaN(f) {
			return sensitive.Value{}, false
		}
		return text.Content.WithText(strconv.FormatFloat(f, 'f', -1, 64)), true
	case "boolean":
		value, ok := bundle.ParseBool(trimmed)
		if !ok && trimmed != "1" && trimmed != "0" {
			return sensitive.Value{}, false
		}
		// A switch such as "require-password" is no secret, whatever its name.
		return sensitive.Plain(strconv.FormatBool(value || trimmed == "1")), true
	case "pairs":
		pairs := slices.Sorted(strings.FieldsSeq(trimmed))
		isBare := func(pair string) bool { return strings.Index(pair, "=") < 1 }
		return text.Content.WithText(strings.Join(pairs, " ")), !slices.ContainsFunc(pairs, isBare)
	}
	return text.Content, true
}

// readTrust returns the trust setting, if the bundle states one that may be applied.
func readTrust(options Options, app application) ([]Setting, diag.List) {
	trust := app.spec.Trust
	if !trust.Stated {
		return nil, nil
	}
	trusted := app.settingsUnknown() || app.liveSettings().Options[trustOption].Value == "true"
	if !trust.Value || options.Trust || trusted {
		return []Setting{{Name: trustOption, New: sensitive.Plain(strconv.FormatBool(trust.Value)), Type: "boolean"}}, nil
	}
	severity := diag.Error
	if options.Force {
		severity = diag.Warning
	}
	var problems diag.List
	problems.Add(severity, trust.At, diag.TrustNotGranted{Application: app.name, Forced: options.Force})
	return nil, problems
}
