package api

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// masterBranch is the model itself, as against a branch of its config.
const masterBranch = "master"

type onBranch struct {
	Application string `json:"application"`
	Branch      string `json:"branch"`
}

// Settings is what an application has been told.
type Settings struct {
	Application string `json:"application"`
	// Options are the charm's. Config is Juju's own for the application, such as trust.
	Options     map[string]Setting `json:"config"`
	Config      map[string]Setting `json:"application-config"`
	Constraints constraints.Value  `json:"constraints"`
}

// Setting is the value in force of one option.
type Setting struct {
	Value Text   `json:"value"`
	Type  string `json:"type"`
	// Source is "user" for an option that has been set.
	Source string `json:"source"`
}

// Text is any JSON value, in the form that it would be set in.
type Text string

// UnmarshalJSON implements json.Unmarshaler. It keeps every digit of a large integer.
func (t *Text) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	*t = Text(textOf(value))
	return err
}

func textOf(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case json.Number:
		// Only a very large or very small float has an exponent.
		if f, err := v.Float64(); err == nil && strings.ContainsAny(v.String(), "eE") {
			return strconv.FormatFloat(f, 'f', -1, 64)
		}
	case []any:
		// Juju reads such text as a list, where it takes one.
		return strings.Join(convert(v, textOf), ",")
	case map[string]any:
		var pairs []string
		for key, item := range v {
			pairs = append(pairs, key+"="+textOf(item))
		}
		slices.Sort(pairs)
		return strings.Join(pairs, " ")
	}
	return fmt.Sprint(value)
}

// Settings reads an application's options and constraints.
func (c Client) Settings(ctx context.Context, application string) (Settings, error) {
	const call = "Application.Get"
	var reply Settings
	err := c.call(ctx, call, onBranch{application, masterBranch}, &reply)
	if err == nil && reply.Application != application {
		err = unreadable(call, "it is not about %s", application)
	}
	return reply, err
}

// SetOptions sets some of an application's options. An empty value is set as it is.
func (c Client) SetOptions(ctx context.Context, application string, options map[string]string) error {
	type change struct {
		Application string            `json:"application"`
		Generation  string            `json:"generation"`
		Config      map[string]string `json:"config"`
		ConfigYAML  string            `json:"config-yaml"`
	}
	return c.do(ctx, "Application.SetConfigs", list("Args", change{Application: application, Generation: masterBranch, Config: options}))
}

// ResetOptions returns some of an application's options to their defaults.
func (c Client) ResetOptions(ctx context.Context, application string, options []string) error {
	type reset struct {
		onBranch
		Options []string `json:"options"`
	}
	return c.do(ctx, "Application.UnsetApplicationsConfig", list("Args", reset{onBranch{application, masterBranch}, options}))
}

// SetConstraints replaces all of an application's constraints.
func (c Client) SetConstraints(ctx context.Context, application string, value constraints.Value) error {
	return c.call(ctx, "Application.SetConstraints", constraintsOf{application, value}, nil)
}

// constraintsOf has no Application if they are the model's.
type constraintsOf struct {
	Application string            `json:"application"`
	Constraints constraints.Value `json:"constraints"`
}

// MergeBindings binds endpoints to spaces. The endpoint "" is the default.
func (c Client) MergeBindings(ctx context.Context, application string, spaces map[string]string) error {
	type merge struct {
		Tag      string            `json:"application-tag"`
		Bindings map[string]string `json:"bindings"`
		Force    bool              `json:"force"`
	}
	return c.do(ctx, "Application.MergeBindings", list("args", merge{Tag: names.ApplicationTag(application), Bindings: spaces}))
}

// Exposure says who may reach an endpoint.
type Exposure struct {
	Spaces []string `json:"expose-to-spaces,omitempty"`
	CIDRs  []string `json:"expose-to-cidrs,omitempty"`
}

// Expose adds to what is exposed. With no endpoints, it opens them all to the world.
func (c Client) Expose(ctx context.Context, application string, endpoints map[string]Exposure) error {
	return c.call(ctx, "Application.Expose", struct {
		Application string              `json:"application"`
		Endpoints   map[string]Exposure `json:"exposed-endpoints,omitempty"`
	}{application, endpoints}, nil)
}

// Unexpose closes every endpoint of an application.
func (c Client) Unexpose(ctx context.Context, application string) error {
	return c.call(ctx, "Application.Unexpose", struct {
		Application string   `json:"application"`
		Endpoints   []string `json:"exposed-endpoints"`
	}{Application: application}, nil)
}
