package modelconfig

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/juju/loggo"
	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/juju/base"
)

// A check returns why Juju would refuse a value. No error quotes it, since it may be secret.
type check func(value string) error

// checks holds those of Juju's that need nothing but the value.
var checks = map[string]check{
	"authorized-keys":                 unlessEmpty(refused("use juju add-ssh-key")),
	"container-inherit-properties":    eachOf(trimmed(oneOf("apt-primary", "apt-security", "apt-sources", "ca-certs"))),
	ContainerNetworking:               unlessEmpty(oneOf("fan", "local", "provider")),
	DefaultBase:                       unlessEmpty(checkBase),
	"default-series":                  unlessEmpty(refused("use default-base")),
	"egress-subnets":                  eachOf(trimmed(checkEgress)),
	LoggingConfig:                     checkLogging,
	"max-action-results-age":          checkDuration,
	"max-status-history-age":          checkDuration,
	"mode":                            eachOf(trimmed(oneOf("requires-prompts", "strict"))),
	"num-container-provision-workers": atMost(25),
	"num-provision-workers":           atMost(100),
	"provisioner-harvest-mode":        oneOf("all", "destroyed", "none", "unknown"),
	ResourceTags:                      checkTags,
	"saas-ingress-allow":              eachOf(checkCIDR),
	"secret-backend":                  checkBackend,
	"ssh-allow":                       eachOf(checkCIDR),
	"update-status-hook-interval":     checkDuration,
	UserData:                          checkUserData,
}

// ofController matches the commoner keys of a controller's own config.
var ofController = regexp.MustCompile(`^(agent-(logfile|ratelimit)|api-port|audit|autocert|ca-cert|caas-|controller-|features$|identity-|` +
	`juju-(db|ha|mgmt)-|max-(debug-log|prune-txn|txn-log)|model-log|mongo-|state-port)`)

// Check returns why Juju would refuse a value, as far as that can be told without it.
func Check(key, value string) error {
	if ofController.MatchString(key) {
		return errors.New("it belongs to the controller; use juju controller-config")
	}
	if check := checks[key]; check != nil {
		return check(value)
	}
	return nil
}

func unlessEmpty(c check) check {
	return func(value string) error {
		if value == "" {
			return nil
		}
		return c(value)
	}
}

// eachOf checks the items of a list, which may be empty.
func eachOf(c check) check {
	return unlessEmpty(func(list string) (err error) {
		for item := range strings.SplitSeq(list, ",") {
			err = cmp.Or(err, c(item))
		}
		return err
	})
}

func trimmed(c check) check {
	return func(value string) error { return c(strings.TrimSpace(value)) }
}

func refused(why string) check {
	return func(string) error { return errors.New(why) }
}

func oneOf(words ...string) check {
	return func(value string) error {
		if !slices.Contains(words, value) {
			return fmt.Errorf("choose from %s", strings.Join(words, ", "))
		}
		return nil
	}
}

func atMost(limit int) check {
	return func(value string) error {
		if n, err := strconv.Atoi(value); err == nil && n > limit {
			return fmt.Errorf("it can be at most %d", limit)
		}
		return nil
	}
}

func checkBackend(value string) error {
	if value == "" {
		return errors.New("name a backend, or write auto")
	}
	return nil
}

func checkBase(value string) error {
	if _, err := base.ParseBaseFromString(value); err != nil {
		return errors.New("write a base, such as ubuntu@24.04")
	}
	return nil
}

func checkCIDR(value string) error {
	if _, err := netip.ParsePrefix(value); err != nil {
		return errors.New("write CIDRs with only commas between them, such as 10.0.0.0/8,192.0.2.7/32")
	}
	return nil
}

func checkDuration(value string) error {
	if _, err := time.ParseDuration(value); err != nil {
		return errors.New("write a number and its unit, such as 5m or 336h")
	}
	return nil
}

func checkEgress(value string) error {
	if value == "0.0.0.0/0" {
		return errors.New("it may not cover every address")
	}
	return checkCIDR(value)
}

func checkLogging(value string) error {
	if _, err := loggo.ParseConfigString(value); err != nil {
		return errors.New("write modules and their levels, such as <root>=WARNING;unit=DEBUG")
	}
	return nil
}

func checkTags(value string) error {
	if strings.Contains(" "+value, " juju-") {
		return errors.New(`tags that start with "juju-" are reserved`)
	}
	return nil
}

func checkUserData(value string) error {
	var sections map[string]yaml.Node
	if yaml.Unmarshal([]byte(value), &sections) != nil {
		return errors.New("it is not a YAML mapping")
	}
	for _, name := range []string{"bootcmd", "runcmd", "users"} {
		if _, has := sections[name]; has {
			return fmt.Errorf("it may not contain %s", name)
		}
	}
	return nil
}
