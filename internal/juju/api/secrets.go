package api

import "context"

// Secret is what any reader of a model is told of one of its secrets.
type Secret struct {
	URI string `json:"uri"`
	// Label is the name of a secret that a user made.
	Label       string `json:"label"`
	Description string `json:"description"`
	OwnerTag    string `json:"owner-tag"`
	// Checksum is that of the latest content. Juju gives one from 3.6.
	Checksum string `json:"latest-revision-checksum"`
	Access   []struct {
		TargetTag string `json:"target-tag"`
	} `json:"access"`
}

// Secrets lists those of users and of charms, without their content.
func (c Client) Secrets(ctx context.Context) ([]Secret, error) {
	var args struct {
		Show   bool     `json:"show-secrets"`
		Filter struct{} `json:"filter"`
	}
	var reply struct {
		Results []Secret `json:"results"`
	}
	err := c.call(ctx, "Secrets.ListSecrets", args, &reply)
	return reply.Results, err
}

// SecretContent returns the latest content of a secret, with its values in base64.
// Only a model's admin may read it.
func (c Client) SecretContent(ctx context.Context, uri string) (map[string]string, error) {
	const call = "Secrets.ListSecrets"
	type filter struct {
		URI string `json:"uri"`
	}
	type shown struct {
		Value struct {
			outcome
			secretContent
		} `json:"value"`
	}
	results, err := each[shown](ctx, c, call, struct {
		Show   bool   `json:"show-secrets"`
		Filter filter `json:"filter"`
	}{true, filter{uri}}, 1)
	if err != nil {
		return nil, err
	}
	return results[0].Value.Data, results[0].Value.errorIn(call)
}

type secretContent struct {
	// Data has its values in base64.
	Data map[string]string `json:"data"`
}

// CreateSecret adds a secret, whose values are in base64, and returns its URI.
func (c Client) CreateSecret(ctx context.Context, name, description string, content map[string]string) (string, error) {
	const call = "Secrets.CreateSecrets"
	type secret struct {
		Label       string        `json:"label"`
		Description string        `json:"description,omitempty"`
		Content     secretContent `json:"content"`
		// OwnerTag must be empty. Juju refuses the model's own.
		OwnerTag string `json:"owner-tag"`
	}
	type created struct {
		outcome
		URI string `json:"result"`
	}
	reply, err := one[created](ctx, c, call, list("args", secret{Label: name, Description: description, Content: secretContent{content}}))
	if err == nil && reply.URI == "" {
		err = unreadable(call, "it has no URI")
	}
	return reply.URI, err
}

// UpdateSecret replaces all of a secret's content.
func (c Client) UpdateSecret(ctx context.Context, uri string, content map[string]string) error {
	type update struct {
		URI     string        `json:"uri"`
		Label   string        `json:"existing-label"`
		Content secretContent `json:"content"`
	}
	return c.do(ctx, "Secrets.UpdateSecrets", list("args", update{URI: uri, Content: secretContent{content}}))
}

// secretRef names a secret by one of its fields.
type secretRef struct {
	URI   string `json:"uri"`
	Label string `json:"label"`
}

// GrantSecret lets an application read a secret.
func (c Client) GrantSecret(ctx context.Context, uri, application string) error {
	return c.setAccess(ctx, "Secrets.GrantSecret", uri, application)
}

// RevokeSecret undoes GrantSecret.
func (c Client) RevokeSecret(ctx context.Context, uri, application string) error {
	return c.setAccess(ctx, "Secrets.RevokeSecret", uri, application)
}

func (c Client) setAccess(ctx context.Context, call, uri, application string) error {
	return c.do(ctx, call, struct {
		secretRef
		Applications []string `json:"applications"`
	}{secretRef{URI: uri}, []string{application}})
}

// RemoveSecret removes every revision of a secret that a user made.
func (c Client) RemoveSecret(ctx context.Context, name string) error {
	return c.do(ctx, "Secrets.RemoveSecrets", list("args", secretRef{Label: name}))
}
