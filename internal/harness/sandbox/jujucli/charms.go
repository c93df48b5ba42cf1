package jujucli

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// An origin says where a charm comes from, and for which platform.
type origin struct {
	Source       string `json:"source"`
	Type         string `json:"type"`
	ID           string `json:"id"`
	Track        string `json:"track,omitempty"`
	Risk         string `json:"risk,omitempty"`
	Branch       string `json:"branch,omitempty"`
	Revision     *int   `json:"revision,omitempty"`
	Architecture string `json:"architecture"`
	Base         base   `json:"base"`
}

// An addedCharm is a charm that the model has.
type addedCharm struct {
	URL    string `json:"url"`
	Origin origin `json:"charm-origin"`
}

var errBundle = usagef("the stand-in does not deploy bundles")

// addCharm gives the model a charm, from a path or from Charmhub. With no base in
// the origin, it chooses one that the charm supports.
func (c *client) addCharm(reference string, wanted origin) (addedCharm, error) {
	if strings.HasPrefix(reference, ".") || filepath.IsAbs(reference) {
		return c.addLocalCharm(reference, wanted)
	}
	wanted.Source = "charm-hub"
	if wanted.Base == (base{}) {
		anyBase, err := c.resolveCharm(reference, wanted)
		if err != nil {
			return addedCharm{}, err
		}
		wanted.Base = chooseBase(anyBase.Bases)
	}
	resolved, err := c.resolveCharm(reference, wanted)
	if err != nil {
		return addedCharm{}, err
	}
	// The controller refuses an ID with no hash, and learns both by itself.
	resolved.Origin.ID, resolved.Origin.Base = "", wanted.Base
	params := struct {
		addedCharm
		Force bool `json:"force"`
	}{addedCharm: resolved.addedCharm}
	return resolved.addedCharm, c.model.call("Charms.AddCharm", params, nil)
}

type resolvedCharm struct {
	addedCharm
	Bases []base `json:"supported-bases"`
	// Series takes the place of Bases before version 7 of the facade.
	Series []string `json:"supported-series"`
}

func (c *client) resolveCharm(reference string, wanted origin) (resolvedCharm, error) {
	params := struct {
		Reference string `json:"reference"`
		Origin    origin `json:"charm-origin"`
	}{"ch:" + strings.TrimPrefix(reference, "ch:"), wanted}
	var resolved resolvedCharm
	if err := c.model.callBulk("Charms.ResolveCharms", listOf("resolve", params), &resolved); err != nil {
		return resolvedCharm{}, err
	}
	if resolved.Origin.Type == "bundle" {
		return resolvedCharm{}, errBundle
	}
	for _, series := range resolved.Series {
		if b, err := value.SeriesBase(series); err == nil {
			resolved.Bases = append(resolved.Bases, wireBase(b))
		}
	}
	return resolved, nil
}

// chooseBase prefers Juju's default base, and then the charm's first.
func chooseBase(supported []base) base {
	preferred := wireBase(value.DefaultBase())
	isPreferred := func(b base) bool { return b.shown() == preferred.shown() }
	if len(supported) == 0 || slices.ContainsFunc(supported, isPreferred) {
		return preferred
	}
	return supported[0]
}

type charmMeta struct {
	Name        string                  `json:"name"`
	Subordinate bool                    `json:"subordinate"`
	Resources   map[string]resourceMeta `json:"resources"`
	Options     map[string]optionMeta   `json:"-"`
}

type optionMeta struct {
	Type string `json:"type"`
}

func (c *client) charmMeta(url string) (charmMeta, error) {
	params := struct {
		URL string `json:"url"`
	}{url}
	var info struct {
		Meta    charmMeta             `json:"meta"`
		Options map[string]optionMeta `json:"config"`
	}
	err := c.model.call("Charms.CharmInfo", params, &info)
	info.Meta.Options = info.Options
	return info.Meta, err
}
