package api

import (
	"cmp"
	"context"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// The calls here need a connection to the controller itself.

// Model is one of a controller's models.
type Model struct {
	Name string `json:"name"`
	UUID string `json:"uuid"`
	// Type is "iaas" or "caas".
	Type string `json:"type"`
	// Juju 4 gives Qualifier in place of OwnerTag.
	OwnerTag  string `json:"owner-tag"`
	Qualifier string `json:"qualifier"`
}

// QualifiedName returns "owner/name".
func (m Model) QualifiedName() string {
	return cmp.Or(m.Qualifier, strings.TrimPrefix(m.OwnerTag, "user-")) + "/" + m.Name
}

// Models lists those that a user has access to.
func (c Client) Models(ctx context.Context, user string) ([]Model, error) {
	type listed struct {
		Model Model `json:"model"`
	}
	var reply struct {
		Models []listed `json:"user-models"`
	}
	err := c.call(ctx, "ModelManager.ListModels", entity{names.UserTag(user)}, &reply)
	return convert(reply.Models, func(l listed) Model { return l.Model }), err
}

// Features returns the version of each thing that a model offers to charms, by name.
func (c Client) Features(ctx context.Context, modelUUID string) (map[string]string, error) {
	info, err := one[struct {
		outcome
		Result struct {
			Features []struct {
				Name    string `json:"name"`
				Version string `json:"version"`
			} `json:"supported-features"`
		} `json:"result"`
	}](ctx, c, "ModelManager.ModelInfo", tagged(names.ModelTag, modelUUID))
	versions := map[string]string{}
	for _, feature := range info.Result.Features {
		versions[feature.Name] = feature.Version
	}
	return versions, err
}

// Users returns the names of the controller's local users, to a superuser.
func (c Client) Users(ctx context.Context) ([]string, error) {
	const call = "UserManager.UserInfo"
	args := struct {
		entities
		IncludeDisabled bool `json:"include-disabled"`
	}{tagged(names.UserTag), true}
	type user struct {
		outcome
		Result struct {
			Name string `json:"username"`
		} `json:"result"`
	}
	var reply struct {
		Results []user `json:"results"`
	}
	if err := c.call(ctx, call, args, &reply); err != nil {
		return nil, err
	}
	return convert(reply.Results, func(u user) string { return u.Result.Name }), firstError(call, reply.Results)
}
