package state

import (
	"fmt"
	"maps"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
)

// Input is an application's settings as a client sends them. The charm's options
// and Juju's own come mixed. Where both maps name a key, Strings wins.
type Input struct {
	Strings map[string]string
	// YAML holds values of the types that YAML gave them.
	YAML Settings
}

// A ConfigField is one of Juju's own settings of an application.
type ConfigField struct {
	Type        string // One of "string", "bool" and "attrs".
	Description string
	Default     any // Or nil for none.
}

var (
	machineFields = map[string]ConfigField{
		"trust": {"bool", "Does this application have access to trusted credentials", false},
	}
	kubernetesFields = map[string]ConfigField{
		"trust":                                        machineFields["trust"],
		"juju-application-path":                        {"string", "The HTTP path of the application", "/"},
		"juju-external-hostname":                       {"string", "The external hostname of an exposed application", nil},
		"kubernetes-ingress-allow-http":                {"bool", "Whether the ingress allows HTTP", false},
		"kubernetes-ingress-class":                     {"string", "The class of the ingress controller", "nginx"},
		"kubernetes-ingress-ssl-passthrough":           {"bool", "Whether the ingress passes TLS through", false},
		"kubernetes-ingress-ssl-redirect":              {"bool", "Whether the ingress redirects to TLS", false},
		"kubernetes-service-annotations":               {"attrs", "The annotations of the service", nil},
		"kubernetes-service-external-ips":              {"string", "The external addresses of the service", nil},
		"kubernetes-service-externalname":              {"string", "The external name of the service", nil},
		"kubernetes-service-loadbalancer-ip":           {"string", "The address of the load balancer", nil},
		"kubernetes-service-loadbalancer-sourceranges": {"string", "Who may reach the load balancer", nil},
		"kubernetes-service-target-port":               {"string", "The port that the service targets", nil},
		"kubernetes-service-type":                      {"string", "How the service is exposed", nil},
	}
)

// ConfigFields returns Juju's own settings, which hide any option of the same
// name. Read in Juju's source. Juju 4 has only trust. Seen on Juju. The caller must
// not change the map.
func (id Identity) ConfigFields() map[string]ConfigField {
	if id.Kubernetes() && !id.Rules.NoClusterSettings {
		return kubernetesFields
	}
	return machineFields
}

func (f ConfigField) coerce(v any) (any, error) {
	switch f.Type {
	case "bool":
		return coerceLike(false, v)
	case "attrs":
		return parseAttrs(v)
	}
	return coerceLike("", v)
}

// parseAttrs reads words of the form key=value, or a map from YAML.
func parseAttrs(v any) (map[string]string, error) {
	attrs := map[string]string{}
	switch v := v.(type) {
	case string:
		for word := range strings.FieldsSeq(v) {
			key, text, ok := strings.Cut(word, "=")
			if !ok || key == "" {
				return nil, fmt.Errorf(`expected "key=value", got %q`, word)
			}
			attrs[key] = text
		}
	case map[any]any:
		for key, text := range v {
			attrs[fmt.Sprint(key)] = fmt.Sprint(text)
		}
	default:
		return nil, fmt.Errorf("expected map or string, got %T", v)
	}
	return attrs, nil
}

// maxDocument is the most that Juju's database keeps of one application's options.
const maxDocument = 16 << 20

// Configure merges settings into an application's. A string is read by the type
// of its option, and an unknown option is refused. Seen on Juju.
func (s *State) Configure(app *Application, in Input) error {
	options, config, err := s.parseInput(app.Charm.Config, in)
	if err != nil {
		return err
	}
	return app.configure(options, config)
}

// configureFirst gives a new application its settings. Juju 4 merges the two forms before it
// looks at types, so an empty string stays one. It has no text for a null. Read in its source.
func (s *State) configureFirst(app *Application, in Input) error {
	if !s.Rules.OptionsAsText {
		return s.Configure(app, in)
	}
	given := Settings{}
	maps.Copy(given, in.YAML)
	for key, text := range in.Strings {
		given[key] = text
	}
	trusted := isTrue(in.YAML["trust"]) || isTrue(in.Strings["trust"])
	delete(given, "trust")
	options := Settings{}
	for _, key := range sortedKeys(given) {
		v, err := coerceOption(app.Charm.Config, key, given[key])
		switch {
		case err != nil:
			return fmt.Errorf("validating application config: %w", err)
		case v == nil:
			return fmt.Errorf("encoding config value for %q: expected %s value, got <nil>", key, app.Charm.Config[key].Type)
		}
		options[key] = v
	}
	return app.configure(options, Settings{"trust": trusted})
}

func isTrue(v any) bool {
	b, _ := coerceLike(false, v) // What is no boolean is not true.
	return b == true
}

// coerceOption takes text for an option of any type but float. Seen on Juju.
func coerceOption(declared charm.Config, name string, v any) (any, error) {
	if text, ok := v.(string); ok && declared[name].Type != "float" {
		return declared.Parse(name, text)
	}
	return declared.Coerce(name, v)
}

func (a *Application) configure(options, config Settings) error {
	options = merged(a.Options, options)
	size := 0
	for name, v := range options {
		text, _ := v.(string)
		size += len(name) + len(text)
	}
	if size > maxDocument {
		return fmt.Errorf("cannot write settings: document is larger than the maximum size %d", maxDocument) // Assumed.
	}
	a.Options, a.Config = options, merged(a.Config, config)
	return nil
}

// Unconfigure puts settings back to their defaults. Juju 4 passes over a key that it does
// not know. Read in its reference.
func (s *State) Unconfigure(app *Application, keys []string) error {
	options, config := Settings{}, Settings{}
	for _, key := range keys {
		if _, ok := s.ConfigFields()[key]; ok {
			config[key] = nil
		} else if _, ok := app.Charm.Config[key]; ok {
			options[key] = nil
		} else if !s.Rules.OptionsAsText {
			return fmt.Errorf("unknown option %q", key)
		}
	}
	app.Options, app.Config = merged(app.Options, options), merged(app.Config, config)
	return nil
}

// merged returns settings with changes made. A nil change removes.
func merged(settings, changes Settings) Settings {
	result := maps.Clone(settings)
	maps.Copy(result, changes)
	maps.DeleteFunc(result, func(_ string, v any) bool { return v == nil })
	return result
}

// parseInput parts the charm's options from Juju's settings, and types both.
func (s *State) parseInput(declared charm.Config, in Input) (options, config Settings, err error) {
	options, config = Settings{}, Settings{}
	add := func(key string, v any) (err error) {
		if field, ok := s.ConfigFields()[key]; ok {
			defer annotate(&err, "%s", key)
			config[key], err = field.coerce(v)
		} else if text, ok := v.(string); ok {
			options[key], err = declared.Parse(key, text)
		} else {
			options[key], err = declared.Coerce(key, v)
		}
		return err
	}
	for _, key := range sortedKeys(in.YAML) {
		if err := add(key, in.YAML[key]); err != nil {
			return nil, nil, err
		}
	}
	// Beside options in YAML, an empty string resets. Read in Juju's source.
	emptyResets := len(options) > 0
	for _, key := range sortedKeys(in.Strings) {
		var v any = in.Strings[key]
		if _, own := s.ConfigFields()[key]; emptyResets && !own && v == "" {
			v = nil
		}
		if err := add(key, v); err != nil {
			return nil, nil, err
		}
	}
	return options, config, nil
}
