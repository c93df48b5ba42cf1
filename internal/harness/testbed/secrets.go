package testbed

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// shownSecret is one secret, as "juju show-secret" prints it.
type shownSecret struct {
	Name, Description string
	Revision          int
	Content           struct{ Data map[string]string }
	Access            []struct{ Target string }
}

// addSecrets takes in each secret under its name, and puts that name in place of
// its URI in the facts so far.
func (s *Session) addSecrets(facts Facts) error {
	listed, err := s.secrets("secrets")
	if err != nil {
		return err
	}
	for id := range listed {
		shown, err := s.secrets("show-secret", id, "--reveal")
		if err != nil {
			return err
		}
		facts.addSecret(id, shown[id])
	}
	return nil
}

// secrets runs a juju command that prints secrets by ID.
func (s *Session) secrets(args ...string) (map[string]shownSecret, error) {
	output, err := s.runOnModel("juju", append(args, "--format=json")...)
	if err != nil {
		return nil, err
	}
	var byID map[string]shownSecret
	if err := json.Unmarshal([]byte(output), &byID); err != nil {
		return nil, fmt.Errorf("cannot read the output of juju %s: %w", args[0], err)
	}
	return byID, nil
}

func (f Facts) addSecret(id string, secret shownSecret) {
	for path, value := range f {
		if value == "secret:"+id {
			f[path] = "the URI of " + secret.Name
		}
	}
	var granted []string
	for _, access := range secret.Access {
		granted = append(granted, strings.TrimPrefix(access.Target, "application-"))
	}
	slices.Sort(granted)
	path := "secrets." + secret.Name
	f[path+".description"] = secret.Description
	f[path+".revision"] = strconv.Itoa(secret.Revision)
	f[path+".granted"] = strings.Join(granted, " ")
	for key, value := range secret.Content.Data {
		f[path+".content."+key] = value
	}
}
