package state

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"
)

// This file refuses changes to a model's settings, whose values are in themselves
// valid. All of it was read in Juju's source, except where it says otherwise.

var immutableSettings = []string{agentVersion, charmhubURL, "firewall-mode", "name", "type", "uuid"}

// keptSecrets are the keys of a bootstrap that no model may store.
var keptSecrets = []string{"admin-secret", "ca-private-key"}

// NeedsSuperuser refuses the changes that only a superuser may make: on Juju 3, a
// logging-config with TRACE in it, even if the model has that already. Juju 4 builds
// such a check, and never runs it.
func (s *State) NeedsSuperuser(changes Settings) error {
	text, _ := changes[loggingConfig].(string)
	levels, _ := logLevels(text) // SetConfig refuses what does not parse.
	if slices.Contains(levels, "TRACE") && !s.Rules.RevisedChecks {
		return errors.New("only controller admins can set a model's logging level to TRACE")
	}
	return nil
}

// checkRequest is what Juju 3 asks of the keys that are sent, before it merges them. Some
// are refused though they would change nothing.
func (s *State) checkRequest(changes Settings) error {
	for _, key := range []string{agentVersion, charmhubURL} {
		if v, sent := changes[key]; sent && v != s.Setting(key) {
			return fmt.Errorf("%s cannot be changed", key)
		}
	}
	if _, sent := changes[authorizedKeys]; sent {
		return errors.New("authorized-keys cannot be set")
	}
	if _, sent := changes[lxdProject]; sent && s.Cloud == LXD && len(s.Machines) > 0 && !s.Rules.MovableProject {
		return fmt.Errorf("cannot change project because model %q is non-empty", s.Name)
	}
	return cmp.Or(s.checkDefaultSpace(changes), checkSecretBackend(changes))
}

func (s *State) checkDefaultSpace(config Settings) error {
	if space, _ := config[defaultSpace].(string); space != "" {
		return s.checkSpace(space)
	}
	return nil
}

// checkSecretBackend knows only the controller's own backend. That it may be named is assumed.
func checkSecretBackend(changes Settings) error {
	switch name, sent := changes[secretBackend].(string); {
	case !sent, name == "auto", name == "internal":
		return nil
	case name == "":
		return NotValid.Errorf("empty %q config value not valid", secretBackend)
	default:
		return NotFound.Errorf("secret backend %q not found", name)
	}
}

// checkChange is what Juju 3 and its cloud ask of the merged settings.
func (s *State) checkChange(config Settings) error {
	if keys := config.among(keptSecrets); len(keys) > 0 {
		return fmt.Errorf("%s should never be written to the state", keys[0])
	}
	if keys := config.among(controllerSettings); len(keys) > 0 {
		return fmt.Errorf("cannot set controller attribute %q on a model", keys[0])
	}
	err := s.checkImmutable(config)
	switch {
	case err == nil && s.config.hasAny(aptMirror) && !config.hasAny(aptMirror):
		err = errors.New("cannot clear apt-mirror")
	case err == nil && s.Cloud == OpenStack:
		err = checkGroupPolicy(config)
	}
	if s.Kubernetes() {
		annotate(&err, "invalid k8s provider config")
	}
	return err
}

// checkRevisedChange is what Juju 4 asks of the merged settings. No check of name, type,
// uuid or firewall-mode was found, though they are marked immutable. That there is one
// is assumed.
func (s *State) checkRevisedChange(config Settings) error {
	refuse := func(keys []string, reason string) error {
		return NotValid.Errorf("config key %q not valid: %s", keys, reason)
	}
	for _, key := range []string{agentVersion, charmhubURL, networkingMethod} {
		if config[key] != s.config[key] {
			return refuse([]string{key}, key+" cannot be changed")
		}
	}
	if s.checkDefaultSpace(config) != nil {
		return refuse([]string{defaultSpace}, fmt.Sprintf("space %q does not exist", config[defaultSpace]))
	}
	if keys := config.among(keptSecrets); len(keys) > 0 {
		return refuse(keys, "attributes not allowed")
	}
	if keys := config.among(controllerSettings); len(keys) > 0 {
		return refuse(keys, "controller only attributes not allowed")
	}
	return s.checkImmutable(config)
}

func (s *State) checkImmutable(config Settings) error {
	for _, key := range immutableSettings {
		if config[key] != s.config[key] {
			return fmt.Errorf("cannot change %s from %#v to %#v", key, s.config[key], config[key])
		}
	}
	return nil
}

func checkGroupPolicy(config Settings) error {
	group, _ := config["policy-target-group"].(string)
	switch used := config["use-openstack-gbp"] == true; {
	case group != "" && uuid.Validate(group) != nil:
		return fmt.Errorf("policy-target-group has invalid UUID: %q", group)
	case used && group == "":
		return errors.New("policy-target-group must be set when use-openstack-gbp is set")
	case used && config.hasAny("network"):
		return errors.New("cannot use 'network' config setting when use-openstack-gbp is set")
	}
	return nil
}

// among lists those of the keys that have a value.
func (s Settings) among(keys []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return s[key] == nil })
}
