// Package export describes a live model as a bundle that deploys again. It is
// pure: the same model gives the same bundle.
package export

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/permission"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// Options says what to export.
type Options struct {
	// Name is that of one recorded deployment. If it is empty, the whole model is exported.
	Name    string
	Secrets SecretPolicy
	// Downloads has an entry for each of Uploads.
	Downloads map[Upload]Download
}

// SecretPolicy says what becomes of a secret option or annotation.
type SecretPolicy int

// The policies.
const (
	// OmitSecrets leaves each out, with a warning.
	OmitSecrets SecretPolicy = iota
	// InlineSecrets writes each in the bundle.
	InlineSecrets
	// IncludeSecrets puts each in a file of its own, which the bundle includes.
	IncludeSecrets
)

// Export is a model as a bundle, and what goes with that.
type Export struct {
	// Model is the name that -m takes.
	Model  string
	Bundle *bundle.Bundle
	// Hosts holds the model's machine for each of the bundle's, as --map-machines names it.
	Hosts map[string]string
	// Files holds what the bundle names, by its path from the bundle, but for the files that were downloaded.
	Files map[string]sensitive.Value
	// Problems warns of all that the bundle leaves out. If it holds an error, the
	// other fields are empty.
	Problems diag.List
}

// Needs lists what must be read of a model that has the given applications.
func Needs(applications []string) model.Needs {
	needs := model.Needs{
		Settings: map[string]model.SettingsNeeds{}, MachineAnnotations: true, Pools: true, Storage: true, Offers: true, Secrets: true, PinnedDefaults: true,
	}
	for _, name := range applications {
		needs.Settings[name] = model.SettingsNeeds{Annotations: true, Storage: true}
	}
	return needs
}

// Model exports a snapshot that was read with Needs. What is being removed is left out.
func Model(s *model.Snapshot, opts Options) (*Export, error) {
	var problems diag.List
	if _, known := s.Record.Deployments[opts.Name]; opts.Name != "" && !known {
		problems.Error(diag.Pos{}, diag.UnknownExportName{Deployment: diag.NotAmong(opts.Name, natural.Keys(s.Record.Deployments))})
		return &Export{Problems: problems}, nil
	}
	chosen := choose(s, opts.Name)
	if len(chosen.Applications) == 0 {
		return nil, errors.New("there is no application to export")
	}
	b := &bundle.Bundle{
		Name:         opts.Name,
		Kubernetes:   stated(s.Kubernetes),
		DefaultBase:  stated(commonestBase(s, chosen.Applications)),
		Applications: map[string]*bundle.Application{},
		Saas:         map[string]*bundle.Saas{},
	}
	values := newValueWriter(opts, s.Secrets)
	b.Model = modelSettings(s, opts.Name, values)
	for _, name := range chosen.Applications {
		app, found := application(s, s.Applications[name], b.DefaultBase.Value, values)
		b.Applications[name] = app
		problems = append(problems, found...)
	}
	for _, name := range chosen.Saas {
		b.Saas[name] = &bundle.Saas{URL: s.Saas[name].URL}
	}
	b.Relations = relations(s, b)
	problems = append(problems, addOffers(s, b, chosen.Offers)...)

	hosts, placing := addMachines(s, b, values)
	if opts.Name == "" {
		placing = append(placing, warnOfEmptyMachines(s)...)
	} else {
		problems = append(problems, warnOfOutsiders(s, b, s.Record.Deployments[opts.Name])...)
	}
	b.Secrets = values.referredTo
	problems = slices.Concat(problems, placing, warnOfAddedStorage(s, b), warnOfRetiredBases(s, chosen.Applications), values.warnings())
	return &Export{Model: s.Name, Bundle: b, Hosts: hosts, Files: values.files, Problems: problems}, nil
}

// choose returns the live applications, offers and saas of a deployment, or with
// no name those of the whole model.
func choose(s *model.Snapshot, name string) record.Deployment {
	recorded := s.Record.Deployments[name]
	among := func(names []string, candidate string) bool { return name == "" || slices.Contains(names, candidate) }
	var chosen record.Deployment
	for appName, app := range natural.All(s.Applications) {
		if !app.Dying && among(recorded.Applications, appName) && !s.HasNamesake(recorded, appName) {
			chosen.Applications = append(chosen.Applications, appName)
		}
	}
	for saasName, saas := range natural.All(s.Saas) {
		if !saas.Dying && !saas.IsConsumer() && among(recorded.Saas, saasName) {
			chosen.Saas = append(chosen.Saas, saasName)
		}
	}
	for offerName, offer := range natural.All(s.Offers) {
		if slices.Contains(chosen.Applications, offer.Application) && among(recorded.Offers, offerName) {
			chosen.Offers = append(chosen.Offers, offerName)
		}
	}
	return chosen
}

// commonestBase returns the base that most of the applications run. Of several,
// it is the first by name.
func commonestBase(s *model.Snapshot, applications []string) base.Base {
	counts := map[base.Base]int{}
	for _, name := range applications {
		counts[s.Applications[name].Base]++
	}
	return slices.MinFunc(slices.Collect(maps.Keys(counts)), func(a, b base.Base) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a.String(), b.String()))
	})
}

// relations returns those that have both ends in the bundle.
func relations(s *model.Snapshot, b *bundle.Bundle) []bundle.Relation {
	var found []bundle.Relation
	for _, relation := range s.Relations {
		if ends := relation.ID(); has(b, ends[0]) && has(b, ends[1]) {
			found = append(found, bundle.Relation{Ends: ends})
		}
	}
	return found
}

func has(b *bundle.Bundle, end object.Endpoint) bool {
	return b.Applications[end.Application] != nil || b.Saas[end.Application] != nil
}

func addOffers(s *model.Snapshot, b *bundle.Bundle, names []string) diag.List {
	var problems diag.List
	if s.OffersHidden {
		problems.Warn(diag.Pos{}, diag.OffersNotExported{})
		return problems
	}
	for _, name := range names {
		live := s.Offers[name]
		offer := &bundle.Offer{Name: name, Endpoints: live.Endpoints, ACL: map[string]bundle.Field[string]{}}
		for user, access := range live.Access {
			if !isDefaultAccess(s, user, access) {
				offer.ACL[user] = stated(access)
			}
		}
		b.Applications[live.Application].Offers[name] = offer
	}
	if assumed := filter.Keep(names, func(name string) bool { return s.Offers[name].EveryoneAssumed }); len(assumed) > 0 {
		problems.Warn(diag.Pos{}, diag.EveryoneNotExported{Offers: assumed})
	}
	return problems
}

// isDefaultAccess reports whether Juju gives a user that access to every new offer.
func isDefaultAccess(s *model.Snapshot, user, access string) bool {
	_, qualified, _ := strings.Cut(s.Name, ":")
	owner, _, _ := strings.Cut(qualified, "/")
	return (user == owner && access == "admin") || (user == permission.Everyone && access == "read")
}

func stated[T any](value T) bundle.Field[T] {
	return bundle.Stated(value, diag.Pos{})
}
