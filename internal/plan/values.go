package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// Charm is the charm that an application will run.
type Charm struct {
	// Ref has no URL for a local charm that is yet to be uploaded.
	Ref  model.CharmRef
	Base base.Base
	// Digest covers the files of a local charm that the bundle names.
	Digest string
	// Original is set if those are a copy of a Charmhub charm.
	Original record.Original
}

func charmOf(choice *charms.Choice) Charm {
	ch := Charm{Ref: choice.CharmRef, Base: choice.Base, Original: choice.Original}
	if choice.Files != nil {
		ch.Digest = choice.Files.Digest
	}
	return ch
}

// ResourceChange is a resource as it is and as it is wanted.
type ResourceChange struct {
	// Old counts only if the application Had the resource.
	Had bool
	Old model.Resource
	New charms.Resource
}

// Setting is one named value as it is and as it is wanted. If either value is
// secret, both are.
type Setting struct {
	Name     string
	Old, New sensitive.Value
	// Written is an option as the bundle spells it, if New is spelt otherwise. It is always masked.
	Written sensitive.Value
	// Type is the charm's type for an option, such as "float".
	Type string
	// Secret is the one that an option refers to. Its URI is set in place of New.
	Secret SecretRef
}

// replacing returns the setting with the value that the model has now.
func (s Setting) replacing(old sensitive.Value) Setting {
	s.Old = old
	if s.Old.IsSecret() || s.New.IsSecret() {
		s.Old, s.New = sensitive.Secret(s.Old.Reveal()), sensitive.Secret(s.New.Reveal())
	}
	return s
}

// Wanted returns the new value of each setting, by name, for the controller.
// Secrets among them are in the clear.
func Wanted(settings []Setting) map[string]string {
	wanted := make(map[string]string, len(settings))
	for _, s := range settings {
		wanted[s.Name] = s.New.Reveal()
	}
	return wanted
}

// Secrets returns the secret values that an action sends to the controller.
func Secrets(action Action) []sensitive.Value {
	var settings []Setting
	switch a := action.(type) {
	case Deploy:
		settings = a.Options
	case Configure:
		settings = a.Options
	case Annotate:
		settings = a.Values
	case ConfigureModel:
		settings = a.Config
	case CreatePool:
		settings = a.Attributes
	case UpdatePool:
		settings = slices.Concat(a.Attributes, a.Kept)
	case RunAction:
		return secretsOfParams(a.Params)
	case CreateSecret:
		return sentValues(a.Content)
	case UpdateSecret:
		return sentValues(a.Content)
	}
	var secrets []sensitive.Value
	for _, s := range settings {
		if s.New.IsSecret() {
			secrets = append(secrets, s.New)
		}
	}
	return secrets
}
