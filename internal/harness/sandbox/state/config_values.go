package state

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// This file gives a model's settings their types, and checks their values. All of it was
// read in Juju's source, except where it says otherwise.

// noCode is the code of a refusal that has none.
const noCode Code = ""

// typed returns the settings as Juju would read them back, if it takes them.
func (s *State) typed(given Settings) (Settings, error) {
	config, examples := Settings{}, s.examples()
	for _, key := range sortedKeys(given) {
		var err error
		example, known := examples[key]
		switch v := given[key]; {
		case key == resourceTags:
			config[key], err = coerceTags(v)
		case known:
			config[key], err = coerceLike(example, v)
		case s.Rules.SettingsAsText:
			config[key] = fmt.Sprint(v)
		default:
			config[key], err = v, checkUnknown(v)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
	}
	if config[loggingConfig] == "" {
		config[loggingConfig] = "<root>=INFO"
	}
	for _, key := range sortedKeys(config) {
		text, isText := config[key].(string)
		if check := textChecks[key]; check != nil && isText && examples[key] != nil {
			if err := check(text); err != nil {
				return nil, err
			}
		}
	}
	return config, cmp.Or(checkTags(config), checkWorkers(config), checkFan(config), checkProxies(config))
}

// coerceLike gives v the type of example. Text can stand for a bool or a number, but
// nothing else for text. A number loses its fraction.
func coerceLike(example, v any) (any, error) {
	text, isText := v.(string)
	switch example.(type) {
	case bool:
		if b, err := strconv.ParseBool(text); err == nil {
			return b, nil
		}
		return v, expect[bool]("bool", v)
	case int64:
		if n, err := strconv.ParseInt(text, 0, 64); isText && err == nil {
			return n, nil
		}
		if f, err := strconv.ParseFloat(fmt.Sprint(v), 64); err == nil {
			return int64(f), nil
		}
		return v, expect[int64]("number", v)
	}
	return v, expect[string]("string", v)
}

func expect[T any](name string, v any) error {
	if _, ok := v.(T); ok {
		return nil
	}
	if v == nil {
		return fmt.Errorf("expected %s, got nothing", name)
	}
	return fmt.Errorf("expected %s, got %T(%#v)", name, v, v)
}

// checkUnknown lets Juju 3 keep a scalar or a list of strings under a key that it does not know.
func checkUnknown(v any) error {
	switch v := v.(type) {
	case string, bool, int64, float64:
		return nil
	case []any:
		if !slices.ContainsFunc(v, func(item any) bool { return expect[string]("string", item) != nil }) {
			return nil
		}
	}
	return fmt.Errorf("unknown type (%v)", v)
}

// coerceTags takes KEY=VALUE pairs, as words or as a list, or a map of strings.
func coerceTags(v any) (map[string]string, error) {
	switch v := v.(type) {
	case map[string]string:
		return v, nil
	case string:
		return parseTags(strings.Fields(v))
	case []any:
		pairs := make([]string, len(v))
		for i, item := range v {
			if err := expect[string]("string", item); err != nil {
				return nil, err
			}
			pairs[i] = fmt.Sprint(item)
		}
		return parseTags(pairs)
	case map[string]any:
		tags := map[string]string{}
		for _, key := range sortedKeys(v) {
			if err := expect[string]("string", v[key]); err != nil {
				return nil, err
			}
			tags[key] = fmt.Sprint(v[key])
		}
		return tags, nil
	}
	return nil, fmt.Errorf("unexpected type for value, got %T", v)
}

func parseTags(pairs []string) (map[string]string, error) {
	tags := map[string]string{}
	for _, pair := range pairs {
		key, text, ok := strings.Cut(pair, "=")
		if !ok || key == "" {
			return nil, fmt.Errorf(`expected "key=value", got %q`, pair)
		}
		if _, twice := tags[key]; twice {
			return nil, fmt.Errorf("key %q specified more than once", key)
		}
		tags[key] = text
	}
	return tags, nil
}

// checkTags refuses a tag with a space in it, which Juju does not: it joins the tags
// with spaces to store them, and then cannot read the model's settings at all.
func checkTags(config Settings) error {
	tags, _ := config[resourceTags].(map[string]string)
	for _, key := range sortedKeys(tags) {
		if strings.HasPrefix(key, "juju-") {
			return fmt.Errorf(`validating resource tags: tag %q uses reserved prefix "juju-"`, key)
		}
		if len(strings.Fields(key+"="+tags[key])) > 1 {
			return fmt.Errorf("resource tag %q has a space, which Juju would store and then fail to read", key)
		}
	}
	return nil
}

func checkWorkers(config Settings) error {
	limits := map[string]int64{"num-provision-workers": 100, "num-container-provision-workers": 25}
	for _, key := range sortedKeys(limits) {
		if n, _ := config[key].(int64); n > limits[key] {
			return fmt.Errorf("%s: must be less than %d", key, limits[key])
		}
	}
	return nil
}

func checkFan(config Settings) error {
	if config[networkingMethod] == "fan" && !config.hasAny("fan-config") {
		return errors.New("container-networking-method cannot be set to 'fan' without fan-config set")
	}
	return nil
}

func checkProxies(config Settings) error {
	if config.hasAny("ftp-proxy", "http-proxy", "https-proxy") && config.hasAny("juju-ftp-proxy", "juju-http-proxy", "juju-https-proxy") {
		return errors.New("cannot specify both legacy proxy values and juju proxy values")
	}
	return nil
}

// hasAny reports whether one of the keys has some text.
func (s Settings) hasAny(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		text, _ := s[key].(string)
		return text != ""
	})
}

// textChecks has no range for update-status-hook-interval. Juju means to keep that
// between a minute and an hour, but its refusal wraps no error, and so is none.
var textChecks = map[string]func(string) error{
	"cloudinit-userdata":           checkUserData,
	"container-inherit-properties": someOf("container-inherit-properties: %s not allowed", noCode, "apt-primary", "apt-security", "apt-sources", "ca-certs"),
	networkingMethod:               checkNetworkingMethod,
	defaultBase:                    checkDefaultBase,
	defaultSpace:                   checkSpaceName,
	"egress-subnets":               checkEgress,
	"firewall-mode":                oneOf("firewall-mode", "instance", "global", "none"),
	loggingConfig:                  func(text string) error { _, err := logLevels(text); return err },
	"logging-output":               someOf("logging-output %q not valid", NotValid, "database", "syslog"),
	"max-action-results-age":       parses("max action age", time.ParseDuration),
	"max-action-results-size":      parses("max action size", value.ParseSize),
	"max-status-history-age":       parses("max status history age", time.ParseDuration),
	"max-status-history-size":      parses("max status history size", value.ParseSize),
	"mode":                         someOf("mode(s) %q not valid", NotValid, "requires-prompts", "strict"),
	"provisioner-harvest-mode":     oneOf("provisioner-harvest-mode", "all", "none", "unknown", "destroyed"),
	"saas-ingress-allow":           allowList(false),
	"ssh-allow":                    allowList(true),
	"update-status-hook-interval":  parses("update status hook interval", time.ParseDuration),
}

func oneOf(key string, choices ...string) func(string) error {
	return func(text string) error {
		if !slices.Contains(choices, text) {
			return fmt.Errorf("%s: expected one of %v, got %q", key, choices, text)
		}
		return nil
	}
}

// someOf checks a list with commas. The refusal is given the items that are no choice.
func someOf(refusal string, code Code, choices ...string) func(string) error {
	return func(text string) error {
		others := slices.DeleteFunc(commaList(text), func(item string) bool { return slices.Contains(choices, item) })
		if len(others) > 0 {
			return code.Errorf(refusal, strings.Join(sortedSet(others), ", "))
		}
		return nil
	}
}

// commaList trims each item, and drops those that are empty.
func commaList(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func parses[T any](subject string, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		if _, err := parse(text); err != nil {
			return fmt.Errorf("invalid %s in model configuration: %w", subject, err)
		}
		return nil
	}
}

// allowList takes no space after a comma.
func allowList(mayBeEmpty bool) func(string) error {
	return func(text string) error {
		switch {
		case text == "" && mayBeEmpty:
			return nil
		case text == "":
			return NotValid.Errorf("empty cidrs not valid")
		}
		for cidr := range strings.SplitSeq(text, ",") {
			if _, _, err := net.ParseCIDR(cidr); err != nil {
				return NotValid.Errorf("cidr %q not valid", cidr)
			}
		}
		return nil
	}
}

func checkEgress(text string) error {
	for _, cidr := range commaList(text) {
		if _, _, err := net.ParseCIDR(cidr); err != nil {
			return fmt.Errorf("invalid egress subnet: %s: %w", cidr, err)
		}
		if cidr == "0.0.0.0/0" {
			return fmt.Errorf("CIDR %q not allowed", cidr)
		}
	}
	return nil
}

func checkNetworkingMethod(text string) error {
	if !slices.Contains([]string{"", "fan", "local", "provider"}, text) {
		return noCode.Errorf("Invalid value for container-networking-method - %s", text)
	}
	return nil
}

// checkDefaultBase takes any base that has a series to be supported. Assumed.
func checkDefaultBase(text string) error {
	if text == "" {
		return nil
	}
	base, err := value.ParseBase(text)
	if err != nil {
		return fmt.Errorf("invalid default base %q: %w", text, err)
	}
	if base.Series() == "" {
		return NotSupported.Errorf("base %q not supported", base)
	}
	return nil
}

func checkSpaceName(text string) error {
	if text != "" && !value.IsSpace(text) {
		return NotValid.Errorf("default space name %q not valid", text)
	}
	return nil
}

func checkUserData(text string) (err error) {
	defer annotate(&err, "cloudinit-userdata")
	var data map[string]any
	if err := yaml.Unmarshal([]byte(text), &data); err != nil {
		return fmt.Errorf("must be valid YAML: %w", err)
	}
	packages, _ := data["packages"].([]any)
	for _, name := range packages {
		if err := expect[string]("string", name); err != nil {
			return fmt.Errorf("packages must be a list of strings: %w", err)
		}
	}
	advice := map[string]string{"runcmd": ", use preruncmd or postruncmd instead"}
	for _, key := range []string{"users", "runcmd", "bootcmd"} {
		if _, given := data[key]; given {
			return fmt.Errorf("%s not allowed%s", key, advice[key])
		}
	}
	return nil
}

// logLevels reads the levels in a logging-config, each of whose parts is LEVEL or
// MODULE=LEVEL. Read in Juju's reference. The words of the refusal are assumed.
func logLevels(text string) (levels []string, _ error) {
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' || r == ':' }) {
		level := strings.TrimSpace(part[strings.Index(part, "=")+1:])
		upper := strings.ToUpper(level)
		if !slices.Contains([]string{"UNSPECIFIED", "TRACE", "DEBUG", "INFO", "WARN", "WARNING", "ERROR", "CRITICAL"}, upper) {
			return nil, fmt.Errorf("unknown severity level %q", level)
		}
		levels = append(levels, upper)
	}
	return levels, nil
}
