package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/juju/charm/v12"
	"github.com/juju/juju/core/assumes"
	"github.com/juju/juju/core/base"
	"github.com/juju/juju/core/constraints"
	"github.com/juju/juju/storage"
	"github.com/juju/juju/storage/provider"
	"github.com/juju/version/v2"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// check finds what the controller would refuse midway.
func (b *builder) check() {
	b.checkModel()
	// What a bundle has dropped can still be kept from --prune.
	b.Problems = append(b.Problems, b.options.Scope.Check(b.bundle, b.Model.Record.Deployments[b.options.Name].Applications)...)
	for _, u := range b.Layout.Units {
		app := b.appNamed[u.Application]
		app.placed = app.placed || !u.Unplaced()
		app.contained = app.contained || u.Site.Host != nil || (u.Site.Machine != nil && model.ContainerOf(u.Site.Machine.ID) != "")
	}
	var unchecked []string
	for _, app := range b.apps {
		app.settings = b.readOptions(app)
		b.checkSpaces(app)
		if app.metadata() != nil {
			b.checkCharm(app)
			b.checkEndpoints(app)
			b.checkStorage(app)
		} else if app.choice != nil {
			unchecked = append(unchecked, app.Name)
		}
	}
	b.checkOverrides(len(unchecked) == 0)
	for _, m := range natural.All(b.bundle.Machines) {
		b.checkConstraintSpaces(m.Constraints)
	}
	b.reportUnchecked(unchecked)
}

func (b *builder) reportUnchecked(applications []string) {
	var nowhere diag.Pos
	if len(applications) > 0 {
		b.Problems.Notef(nowhere, "not checked, for want of their charms: the options, endpoints, storage and resources of %s", diag.Join(applications))
	}
	if b.Model.Saved {
		b.Problems.Notef(nowhere, "not checked, as saved status does not hold them: the record of bindings, spaces, charm revisions in the store, "+
			"and the options, constraints, annotations and resources of live applications")
	}
}

func (b *builder) checkModel() {
	kubernetes := b.bundle.Kubernetes
	if kubernetes.Value && !b.Model.Kubernetes {
		b.Problems.Errorf(kubernetes.At, "this is a Kubernetes bundle, and %s is a machine model", b.Model.Name)
	}
	if b.Model.Kubernetes && !kubernetes.Value {
		for _, app := range b.apps {
			if len(app.To) > 0 {
				b.Problems.Errorf(app.To[0].At, "%s is placed on machines, and %s is a Kubernetes model", app.Name, b.Model.Name)
			}
		}
	}
	for _, key := range b.Model.Record.Damaged {
		b.Problems.Warnf(diag.Pos{}, "ignoring the model annotation %s, which is not a sound entry of the record", key)
	}
}

// Check reports each name that is neither the bundle's nor on record.
func (s Scope) Check(of *bundle.Bundle, recorded []string) diag.List {
	var problems diag.List
	known := natural.Keys(of.Applications)
	for flag, names := range map[string][]string{"--only": s.Only, "--except": s.Except} {
		for _, name := range names {
			if !slices.Contains(known, name) && !slices.Contains(recorded, name) {
				problems.Errorf(diag.Pos{File: flag}, "the bundle has no application %q", name).Suggest(name, known)
			}
		}
	}
	return problems
}

func (b *builder) checkCharm(app *application) {
	meta, name := app.metadata().Meta, app.choice.Name
	if meta.Subordinate && app.Units.Value > 0 {
		b.Problems.Errorf(app.Units.At, "%s: charm %s is subordinate, and cannot have units of its own", app.Name, name).
			Hintf("drop num_units and to, and relate it to a principal")
	}
	if meta.Subordinate && !constraints.IsEmpty(&app.Constraints.Value) {
		b.Problems.Errorf(app.Constraints.At, "%s: charm %s is subordinate, and cannot have constraints", app.Name, name)
	}
	if app.live == nil && b.Model.Saas[app.Name] != nil {
		b.Problems.Errorf(app.At, "%s: the model has a saas of that name", app.Name)
	}
	if app.live != nil && !app.choice.Refresh {
		return
	}
	b.checkRefresh(app)
	needsKubernetes := len(meta.Containers) > 0 || slices.Contains(meta.Series, base.Kubernetes.String())
	if needsKubernetes && !b.Model.Kubernetes {
		b.Problems.Errorf(app.Charm.At, "%s: charm %s runs on Kubernetes, and %s is a machine model", app.Name, name, b.Model.Name)
	} else if !b.options.Force {
		b.checkForcible(app)
	}
}

// checkForcible makes the controller's checks that --force waives.
func (b *builder) checkForcible(app *application) {
	var features assumes.FeatureSet
	juju := assumes.Feature{Name: "juju"}
	if b.Model.Version != version.Zero {
		juju.Version = &b.Model.Version
	}
	if features.Add(juju); b.Model.Kubernetes {
		features.Add(assumes.Feature{Name: "k8s-api"})
	}
	err := features.Satisfies(app.metadata().Meta.Assumes)
	if profile := app.metadata().Profile; err == nil && profile != nil {
		err = profile.ValidateConfigDevices()
	}
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n\n")
		b.Problems.Errorf(app.Charm.At, "%s: %s", app.Name, strings.Join(strings.Fields(reason), " ")).Hintf("--force deploys it regardless")
	}
}

func (b *builder) checkEndpoints(app *application) {
	check := func(at diag.Pos, endpoint string, known []string) {
		if endpoint != "" && !slices.Contains(known, endpoint) {
			b.Problems.Errorf(at, "%s: charm %s has no endpoint %q", app.Name, app.choice.Name, endpoint).Suggest(endpoint, known)
		}
	}
	bindable := app.metadata().Bindable()
	for endpoint, space := range app.Bindings {
		check(space.At, endpoint, bindable)
	}
	for endpoint, exposure := range app.ExposedEndpoints {
		check(exposure.At, endpoint, bindable)
	}
	for _, offer := range app.Offers {
		for _, endpoint := range offer.Endpoints {
			check(offer.At, endpoint, app.metadata().Side(bundle.Endpoint{}).Names())
		}
	}
}

func (b *builder) checkSpaces(app *application) {
	for _, space := range app.Bindings {
		b.checkSpace(space.At, space.Value)
		if cons := app.Constraints.Value; slices.Contains(cons.ExcludeSpaces(), space.Value) {
			b.Problems.Errorf(space.At, "%s is bound to space %s, which its constraints rule out", app.Name, space.Value)
		}
	}
	for _, exposure := range app.ExposedEndpoints {
		for _, space := range exposure.Spaces {
			b.checkSpace(exposure.At, space)
		}
	}
	b.checkConstraintSpaces(app.Constraints)
}

func (b *builder) checkConstraintSpaces(cons bundle.Field[constraints.Value]) {
	for _, space := range slices.Concat(cons.Value.IncludeSpaces(), cons.Value.ExcludeSpaces()) {
		b.checkSpace(cons.At, space)
	}
}

func (b *builder) checkSpace(at diag.Pos, space string) {
	if known := b.Model.Spaces; known != nil && space != "" && !slices.Contains(known, space) {
		b.Problems.Errorf(at, "the model has no space %q", space).Suggest(space, known)
	}
}

func (b *builder) checkStorage(app *application) {
	meta := app.metadata().Meta
	for name, device := range app.Devices {
		if _, known := meta.Devices[name]; !known {
			b.Problems.Errorf(device.At, "%s: charm %s has no device %q", app.Name, app.choice.Name, name).Suggest(name, natural.Keys(meta.Devices))
		}
	}
	for name, directive := range app.Storage {
		if declared, known := meta.Storage[name]; known {
			b.checkDirective(app, declared, directive)
		} else {
			b.Problems.Errorf(directive.At, "%s: charm %s has no storage %q", app.Name, app.choice.Name, name).Suggest(name, natural.Keys(meta.Storage))
		}
	}
}

// checkDirective checks stated storage. Storage with no directive falls back to
// the machine's own disk, which suits a container too.
func (b *builder) checkDirective(app *application, declared charm.Storage, directive bundle.Field[storage.Constraints]) {
	d, pools := directive.Value, b.Model.Pools
	complain := func(format string, args ...any) *diag.Problem {
		return b.Problems.Errorf(directive.At, "%s: storage %s "+format, append([]any{app.Name, declared.Name}, args...)...)
	}
	if declared.CountMax >= 0 && d.Count > uint64(declared.CountMax) {
		complain("takes at most %s, not %d", diag.Count(declared.CountMax, "instance"), d.Count)
	}
	if d.Count > 0 && d.Count < uint64(declared.CountMin) {
		complain("takes at least %s, not %d", diag.Count(declared.CountMin, "instance"), d.Count)
	}
	if d.Size > 0 && d.Size < declared.MinimumSize {
		complain("needs at least %dM, not %dM", declared.MinimumSize, d.Size)
	}
	pool := cmp.Or(d.Pool, pools.DefaultBlock)
	if declared.Type == charm.StorageFilesystem {
		pool = cmp.Or(d.Pool, pools.DefaultFilesystem, pool)
	}
	kind, known := pools.Providers[pool]
	switch {
	case pools.Providers == nil || pool == "":
	case !known:
		complain("comes from pool %q, which the model does not have", pool).Suggest(pool, natural.Keys(pools.Providers))
	case d.Count == 0 && declared.CountMin == 0:
	case app.contained && !provider.AllowedContainerProvider(storage.ProviderType(kind)):
		complain("comes from %s, and Juju cannot attach that to a container", pool).
			Hintf("place %s on a machine, or use rootfs, loop or tmpfs", app.Name)
	case app.placed && kind == "maas":
		complain("comes from %s, and MAAS gives disks only to a machine that Juju acquires for the unit", pool).
			Hintf(`drop the directive and name the disks in an option, or leave %s to Juju, with no "to" and no "auto"`, app.Name)
	}
}
