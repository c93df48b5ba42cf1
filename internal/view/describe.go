package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/juju/juju/core/devices"
	"github.com/juju/juju/storage"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// describe puts an action in a few words, which hold no option's value.
func describe(action plan.Action) string {
	switch a := action.(type) {
	case plan.Record:
		return "update the record"
	case plan.Gate:
		return "go on once " + a.Reason
	case plan.Await:
		if len(a.Empty) > 0 {
			return "wait for machine " + diag.Join(a.Empty) + " to be empty"
		}
		return "wait for the agents to settle"
	case plan.Upload:
		return "upload charm " + a.Files.Charm.Meta().Name
	case plan.AddResources:
		return fmt.Sprintf("add %s for %s", diag.Count(len(a.Resources), "resource"), a.Application)
	case plan.Deploy:
		return fmt.Sprintf("deploy %s (%s)", a.Application, describeCharm(a.Application, a.Charm))
	case plan.Refresh:
		return "refresh " + a.Application
	case plan.Configure:
		return "configure " + a.Application
	case plan.Constrain:
		return "constrain " + a.Application
	case plan.Bind:
		return "bind " + a.Application
	case plan.Expose:
		if len(a.Endpoints) == 0 {
			return "unexpose " + a.Application
		}
		return "expose " + a.Application
	case plan.Scale:
		return fmt.Sprintf("scale %s from %d to %d", a.Application, a.Old, a.New)
	case plan.Annotate:
		if a.Machine != nil {
			return "annotate bundle machine " + a.Machine.ID
		}
		return "annotate " + a.Application
	case plan.AddMachines:
		if a.Sites[0].Host != nil {
			return "add " + diag.Count(len(a.Sites), "container")
		}
		return "add " + diag.Count(len(a.Sites), "machine")
	case plan.AddUnits:
		return fmt.Sprintf("add %s of %s", diag.Count(len(a.Units), "unit"), a.Application)
	case plan.Relate:
		return "relate " + a.Key()
	case plan.Offer:
		return fmt.Sprintf("offer %s:%s as %s", a.Application, strings.Join(a.Endpoints, ","), a.Name)
	case plan.Grant:
		return fmt.Sprintf("give %s %s access to offer %s", a.User, a.New, a.Offer)
	case plan.Consume:
		return fmt.Sprintf("consume %s as %s", a.URL, a.Name)
	case plan.Remove:
		// A removal is never cut short: the operator is to approve every name.
		names := strings.Join(a.Names, ", ")
		if a.Stranded {
			return "remove unit " + names + ", which has no machine and never started"
		}
		return fmt.Sprintf("remove %s %s", a.What, names)
	}
	return string(action.Kind())
}

func describeCharm(application string, ch charms.Charm) string {
	var parts []string
	if ch.Local {
		parts = append(parts, "local charm "+ch.Name)
	} else if ch.Name != application {
		parts = append(parts, "charm "+ch.Name)
	}
	if !ch.Local {
		parts = append(parts, describeRelease(ch.CharmRef))
	}
	if !ch.Base.Empty() {
		parts = append(parts, ch.Base.DisplayString())
	}
	return strings.Join(append(parts, ch.Arch), ", ")
}

func describeRelease(ref model.CharmRef) string {
	switch {
	case ref.Local:
		return cmp.Or(ref.URL, "local:"+ref.Name)
	case ref.Revision == charms.AnyRevision:
		return ref.Channel.String()
	}
	return fmt.Sprintf("%s rev %d", ref.Channel, ref.Revision)
}

// settingsOf returns the values that an action sets, beside those they replace.
func settingsOf(action plan.Action) []plan.Setting {
	switch a := action.(type) {
	case plan.AddResources:
		return resourceSettings(a.Resources)
	case plan.Deploy:
		return deploySettings(a)
	case plan.Refresh:
		return refreshSettings(a)
	case plan.Configure:
		return labelled("option", a.Options)
	case plan.Constrain:
		return []plan.Setting{{Name: "constraints", Old: a.Old.String(), New: a.New.String()}}
	case plan.Bind:
		return labelled("binding", a.Bindings)
	case plan.Expose:
		return exposureSettings(a)
	case plan.Annotate:
		return labelled("annotation", a.Values)
	case plan.Offer:
		if len(a.Old) > 0 {
			return []plan.Setting{{Name: "endpoints", Old: strings.Join(a.Old, ","), New: strings.Join(a.Endpoints, ",")}}
		}
	case plan.Grant:
		if a.Old != "" {
			return []plan.Setting{{Name: "access", Old: a.Old, New: a.New}}
		}
	}
	return nil
}

// labelled says what sort of thing each setting is. A nameless one is a default.
func labelled(sort string, settings []plan.Setting) []plan.Setting {
	settings = slices.Clone(settings)
	for i, s := range settings {
		if settings[i].Name = sort + " " + s.Name; s.Name == "" {
			settings[i].Name = "default " + sort
		}
	}
	return settings
}

func listed[T any](sort string, values map[string]T, spell func(T) string) []plan.Setting {
	var settings []plan.Setting
	for name, value := range natural.All(values) {
		settings = append(settings, plan.Setting{Name: name, New: spell(value)})
	}
	return labelled(sort, settings)
}

func deploySettings(a plan.Deploy) []plan.Setting {
	var own []plan.Setting
	if a.Scale > 0 {
		own = append(own, plan.Setting{Name: "scale", New: fmt.Sprint(a.Scale)})
	}
	if cons := a.Constraints.String(); cons != "" {
		own = append(own, plan.Setting{Name: "constraints", New: cons})
	}
	return slices.Concat(own,
		labelled("option", a.Options),
		listed("binding", a.Bindings, func(space string) string { return space }),
		listed("storage", a.Storage, spellStorage),
		listed("device", a.Devices, func(d devices.Constraints) string { return fmt.Sprintf("%d,%s", d.Count, d.Type) }),
	)
}

func spellStorage(c storage.Constraints) string {
	text := strings.TrimPrefix(fmt.Sprintf("%s,%d", c.Pool, c.Count), ",")
	if c.Size > 0 {
		text += fmt.Sprintf(",%dM", c.Size)
	}
	return text
}

func refreshSettings(a plan.Refresh) []plan.Setting {
	charm := plan.Setting{Name: "charm", Old: describeRelease(a.Old), New: describeRelease(a.Charm.CharmRef)}
	if a.Old.Name != a.Charm.Name {
		charm.Old, charm.New = a.Old.Name+" "+charm.Old, a.Charm.Name+" "+charm.New
	}
	settings := slices.Concat(labelled("resource", a.Resources), listed("storage", a.Storage, spellStorage))
	if charm.Old == charm.New {
		return settings
	}
	return slices.Insert(settings, 0, charm)
}

func resourceSettings(resources []charms.Resource) []plan.Setting {
	settings := make([]plan.Setting, len(resources))
	for i, r := range resources {
		settings[i] = plan.Setting{Name: r.Meta.Name, New: fmt.Sprintf("revision %d", r.Revision)}
		if r.Uploaded {
			settings[i].New = r.Source
		} else if r.Revision == charms.AnyRevision {
			settings[i].New = "the channel's revision"
		}
	}
	return labelled("resource", settings)
}

func exposureSettings(a plan.Expose) []plan.Setting {
	spell := func(e model.Exposure) string { return strings.Join(slices.Concat(e.Spaces, e.CIDRs), ",") }
	var settings []plan.Setting
	for endpoint, e := range natural.All(a.Endpoints) {
		name := "endpoint " + endpoint
		if endpoint == "" {
			name = "all endpoints"
		}
		settings = append(settings, plan.Setting{Name: name, Old: spell(a.Old[endpoint]), New: spell(e)})
	}
	return settings
}
