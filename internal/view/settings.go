package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/devices"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// setting is a named value before and after, as it may be shown.
type setting struct {
	Name     string
	Old, New string
	Masked   bool
	// HasSizes marks constraints, or a storage directive.
	HasSizes bool
}

func (o Options) reveal(v sensitive.Value) string {
	if o.ShowSecrets {
		return v.Reveal()
	}
	return v.String()
}

func (o Options) setting(name string, before, after sensitive.Value) setting {
	masked := (before.IsSecret() || after.IsSecret()) && !o.ShowSecrets
	return setting{Name: name, Old: o.reveal(before), New: o.reveal(after), Masked: masked}
}

// label names what is set, as in "option port".
func label(aspect plan.Aspect, name string) string {
	switch {
	case aspect == plan.AspectBinding && name == "":
		return "default binding"
	case aspect == plan.AspectAccess && name != "":
		return "access for " + name
	case aspect == plan.AspectLocalCharm:
		return "local charm"
	}
	return strings.TrimSpace(string(aspect) + " " + name)
}

// settingsOf returns the values that an action sets, beside those they replace.
func (o Options) settingsOf(action plan.Action) []setting {
	switch a := action.(type) {
	case plan.ConfigureModel:
		return o.labelled("", a.Config)
	case plan.ConstrainModel:
		return constraintSettings(a.Old, a.New)
	case plan.CreatePool:
		return o.labelled("", a.Attributes)
	case plan.UpdatePool:
		return o.labelled("", a.Attributes)
	case plan.AddResources:
		return each(a.Resources, func(r charms.Resource) setting {
			return setting{Name: label(plan.AspectResource, r.Meta.Name), New: describeResource(r)}
		})
	case plan.Deploy:
		return o.deploySettings(a)
	case plan.Refresh:
		return refreshSettings(a)
	case plan.Configure:
		resets := o.labelled(plan.AspectOption, a.Reset)
		for i := range resets {
			resets[i].New = "(default)"
		}
		return append(o.labelled(plan.AspectOption, a.Options), resets...)
	case plan.Constrain:
		return constraintSettings(a.Old, a.New)
	case plan.UpdateStorage:
		return storageSettings(a.Old, a.New)
	case plan.Bind:
		return o.labelled(plan.AspectBinding, a.Bindings)
	case plan.Expose:
		return exposureSettings(a)
	case plan.Annotate:
		return o.labelled(plan.AspectAnnotation, a.Values)
	case plan.RunAction:
		return o.paramSettings(a.Params)
	case plan.CreateSecret:
		return o.contentSettings(a.Content)
	case plan.UpdateSecret:
		return o.contentSettings(a.Content)
	case plan.Offer:
		if len(a.Old) > 0 {
			return []setting{{Name: "endpoints", Old: strings.Join(a.Old, ","), New: strings.Join(a.Endpoints, ",")}}
		}
	case plan.Grant:
		if a.Old != "" {
			return []setting{{Name: "access", Old: a.Old, New: a.New}}
		}
	}
	return nil
}

func (o Options) labelled(aspect plan.Aspect, settings []plan.Setting) []setting {
	return each(settings, func(s plan.Setting) setting { return o.setting(label(aspect, s.Name), s.Old, s.New) })
}

func listed[T any](aspect plan.Aspect, values map[string]T, spell func(T) string) []setting {
	var settings []setting
	for name, value := range natural.All(values) {
		settings = append(settings, setting{Name: label(aspect, name), New: spell(value)})
	}
	return settings
}

func constraintSettings(before, after constraints.Value) []setting {
	return []setting{{Name: "constraints", Old: before.String(), New: after.String(), HasSizes: true}}
}

func storageSettings(old, directives map[string]storage.Constraints) []setting {
	var settings []setting
	for name, directive := range natural.All(directives) {
		s := setting{Name: label(plan.AspectStorage, name), New: directive.String(), HasSizes: true}
		if was, replaced := old[name]; replaced {
			s.Old = was.String()
		}
		settings = append(settings, s)
	}
	return settings
}

func (o Options) deploySettings(a plan.Deploy) []setting {
	var own []setting
	if a.Scale > 0 {
		own = append(own, setting{Name: "scale", New: strconv.Itoa(a.Scale)})
	}
	if cons := a.Constraints.String(); cons != "" {
		own = append(own, setting{Name: "constraints", New: cons, HasSizes: true})
	}
	return slices.Concat(own,
		o.labelled(plan.AspectOption, a.Options),
		listed(plan.AspectBinding, a.Bindings, func(space string) string { return space }),
		storageSettings(nil, a.Storage),
		listed(plan.AspectDevice, a.Devices, devices.Constraints.String),
	)
}

func refreshSettings(a plan.Refresh) []setting {
	var settings []setting
	charm := setting{Name: "charm", Old: describeRelease(a.Old), New: describeRelease(a.Charm.Ref) + describeOriginal(a.Charm)}
	if a.Old.Name != a.Charm.Ref.Name {
		charm.Old, charm.New = a.Old.Name+" "+charm.Old, a.Charm.Ref.Name+" "+charm.New
	}
	if charm.Old != charm.New {
		settings = append(settings, charm)
	}
	if !a.OldBase.Empty() {
		settings = append(settings, setting{Name: "base", Old: a.OldBase.DisplayString(), New: a.Charm.Base.DisplayString()})
	}
	for _, r := range a.Resources {
		s := setting{Name: label(plan.AspectResource, r.New.Meta.Name), New: describeResource(r.New)}
		if r.Had {
			s.Old = describeResource(charms.Resource{Resource: r.Old, Source: "an earlier upload"})
		}
		settings = append(settings, s)
	}
	return append(settings, storageSettings(a.OldStorage, a.Storage)...)
}

func describeResource(r charms.Resource) string {
	switch {
	case r.Uploaded:
		return r.Source
	case r.Revision == charms.AnyRevision:
		return "nothing yet"
	}
	return fmt.Sprintf("revision %d", r.Revision)
}

func exposureSettings(a plan.Expose) []setting {
	var settings []setting
	for endpoint, exposure := range natural.All(a.Endpoints) {
		name := "endpoint " + endpoint
		if endpoint == "" {
			name = "all endpoints"
		}
		settings = append(settings, setting{Name: name, Old: a.Old[endpoint].String(), New: exposure.String()})
	}
	return settings
}
