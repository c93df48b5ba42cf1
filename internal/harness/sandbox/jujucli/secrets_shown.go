package jujucli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/juju/gnuflag"
)

type secretsFilter struct {
	URI   string `json:"uri,omitempty"`
	Label string `json:"label,omitempty"`
}

// secretDetails is a result of Secrets.ListSecrets.
type secretDetails struct {
	URI         string    `json:"uri"`
	Revision    int       `json:"latest-revision"`
	Checksum    string    `json:"latest-revision-checksum"`
	OwnerTag    string    `json:"owner-tag"`
	Rotation    string    `json:"rotate-policy"`
	Description string    `json:"description"`
	Label       string    `json:"label"`
	Created     time.Time `json:"create-time"`
	Updated     time.Time `json:"update-time"`
	Value       struct {
		secretContent
		Error *apiError `json:"error"`
	} `json:"value"`
	Access []struct {
		TargetTag string `json:"target-tag"`
		ScopeTag  string `json:"scope-tag"`
		Role      string `json:"role"`
	} `json:"access"`
}

type shownSecret struct {
	Revision    int           `json:"revision"`
	Checksum    string        `json:"checksum,omitempty"`
	Rotation    string        `json:"rotation,omitempty"`
	Owner       string        `json:"owner"`
	Description string        `json:"description,omitempty"`
	Name        string        `json:"name,omitempty"`
	Created     time.Time     `json:"created"`
	Updated     time.Time     `json:"updated"`
	Content     any           `json:"content,omitempty"`
	Access      []shownAccess `json:"access,omitempty"`
}

type shownAccess struct {
	Target string `json:"target"`
	Scope  string `json:"scope"`
	Role   string `json:"role"`
}

func (s secretDetails) shown(f *format) shownSecret {
	shown := shownSecret{
		Revision:    s.Revision,
		Checksum:    s.Checksum,
		Rotation:    s.Rotation,
		Owner:       tagID(s.OwnerTag),
		Description: s.Description,
		Name:        s.Label,
		Created:     s.Created,
		Updated:     s.Updated,
	}
	if strings.HasPrefix(s.OwnerTag, "model-") {
		shown.Owner = "<model>"
	}
	for _, a := range s.Access {
		shown.Access = append(shown.Access, shownAccess{a.TargetTag, a.ScopeTag, a.Role})
	}
	if len(s.Value.Data) > 0 {
		data := mapValues(s.Value.Data, func(b []byte) string { return string(b) })
		shown.Content = data
		if f.name == formatJSON {
			// Juju's JSON has this one level more than its YAML.
			shown.Content = struct{ Data map[string]string }{data}
		}
	}
	return shown
}

// secrets returns the secrets that match, by ID.
func (c *client) secrets(filter secretsFilter, reveal bool, f *format) (map[string]shownSecret, error) {
	params := struct {
		Reveal bool          `json:"show-secrets"`
		Filter secretsFilter `json:"filter"`
	}{reveal, filter}
	var list struct {
		Results []secretDetails `json:"results"`
	}
	if err := c.model.call("Secrets.ListSecrets", params, &list); err != nil {
		return nil, err
	}
	secrets := map[string]shownSecret{}
	for _, s := range list.Results {
		if s.Value.Error != nil {
			return nil, s.Value.Error
		}
		secrets[strings.TrimPrefix(s.URI, secretScheme)] = s.shown(f)
	}
	return secrets, nil
}

func listSecrets(flags *gnuflag.FlagSet) action {
	format := formatFlag(flags, formatTabular, formatYAML, formatJSON)
	return func(c *client, _ []string) error {
		secrets, err := c.secrets(secretsFilter{}, false, format)
		if err != nil {
			return err
		}
		if format.name != formatTabular {
			return format.write(c.stdout, secrets)
		}
		t := table{{"ID", "Name", "Owner", "Rotation", "Revision", "Last updated"}}
		for _, id := range sortedKeys(secrets) {
			s := secrets[id]
			t.add(id, cmp.Or(s.Name, "-"), s.Owner, cmp.Or(s.Rotation, "never"), strconv.Itoa(s.Revision), formatTime(s.Updated))
		}
		_, err = fmt.Fprint(c.stdout, t)
		return err
	}
}

func showSecret(flags *gnuflag.FlagSet) action {
	format := formatFlag(flags, formatYAML, formatJSON)
	reveal := flags.Bool("reveal", false, "")
	return func(c *client, args []string) error {
		var filter secretsFilter
		filter.URI, filter.Label = splitSecret(args[0])
		secrets, err := c.secrets(filter, *reveal, format)
		if err != nil {
			return err
		}
		if len(secrets) == 0 {
			return fmt.Errorf("secret %q not found", args[0])
		}
		return format.write(c.stdout, secrets)
	}
}
