package placement

import (
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// binder holds the working state of Bind.
type binder struct {
	Request
	layout   *Layout
	problems diag.List

	hosts       []*model.Machine
	tenants     []*tenant
	tenantNamed map[string]*tenant
	bindingOf   map[string]*Binding
	settled     map[string][]*model.Unit
	// reserved says why a machine is not to be chosen though it may be empty.
	reserved map[string]string
}

// Bind gives each bundle machine the first of these that applies: a map entry,
// the record, "existing", where its live units are, "auto", a new machine. Then
// it finds a site for each missing unit. With errors, the layout is a best
// effort that lets later checks run.
func Bind(req Request) (*Layout, diag.List) {
	b := &binder{
		Request:     req,
		layout:      &Layout{req: req, spares: findSpares(req)},
		hosts:       req.Model.Hosts(),
		tenantNamed: map[string]*tenant{},
		bindingOf:   map[string]*Binding{},
		settled:     map[string][]*model.Unit{},
	}
	if req.Model.Kubernetes || req.Bundle.Kubernetes.Value {
		if len(req.Map.Entries) > 0 {
			b.problems.Errorf(mapFlag, "Kubernetes has no machines to map")
		}
		return b.layout, b.problems
	}
	b.gather()
	b.followMap()
	for _, binding := range b.layout.Bindings {
		b.recall(binding)
		b.takeExisting(binding)
	}
	b.checkCollisions()
	b.inferRest()
	seats := b.seat(b.boundMachines())
	b.doubtRecord(seats)
	b.reserve()
	b.makeSites(seats)
	b.chooseEmptyMachines()
	for _, binding := range b.layout.Bindings {
		b.conclude(binding)
	}
	if req.Explain {
		b.explain()
	}
	return b.layout, b.problems
}

// gather works out the slots, and what each bundle machine is to hold.
func (b *binder) gather() {
	for _, app := range natural.All(b.Bundle.Applications) {
		b.addTenant(app)
	}
	for id, spec := range natural.All(b.Bundle.Machines) {
		b.bindingOf[id] = &Binding{ID: id, spec: spec, demand: demand{}}
		b.layout.Bindings = append(b.layout.Bindings, b.bindingOf[id])
	}
	for _, t := range b.tenants {
		for _, s := range t.slots {
			if s.to.Target == bundle.OnMachine {
				b.bindingOf[s.to.Name].demand.add(s, "")
			}
		}
	}
	for _, binding := range b.layout.Bindings {
		binding.Applications = binding.demand.applications()
	}
}

// open reports whether nothing has decided the binding yet.
func (b *Binding) open() bool {
	return b.Reason == ""
}

func (b *Binding) bind(m *model.Machine, reason Reason, detail string) {
	b.Machine, b.Reason, b.Detail = m, reason, detail
	if b.entry.ID != "" {
		b.Reason, b.Detail = Mapped, strings.TrimSuffix(b.entry.String()+"; "+detail, "; ")
	}
	if b.Site != nil {
		b.Site.Machine = m
	}
}

// refuse gives up on a binding, and says why.
func (b *binder) refuse(binding *Binding, format string, args ...any) *diag.Problem {
	binding.Machine, binding.Reason, binding.Detail = nil, Unresolved, ""
	return b.problems.Errorf(binding.at(), format, args...)
}

// at is where the operator would look to change the binding.
func (b *Binding) at() diag.Pos {
	if b.entry.ID != "" {
		return b.entry.At
	}
	return b.spec.At
}

func (b *binder) boundMachines() map[string]*model.Machine {
	bound := map[string]*model.Machine{}
	for id, binding := range b.bindingOf {
		if binding.Machine != nil {
			bound[id] = binding.Machine
		}
	}
	return bound
}

// takeExisting binds equal IDs, when that was asked for.
func (b *binder) takeExisting(binding *Binding) {
	m := b.Model.Machines[binding.ID]
	asked := b.Map.Existing || binding.spec.InModel
	if !asked || m == nil || binding.entry.ID != "" || b.layout.spares.madeForBundle(m) {
		return
	}
	switch {
	case binding.Reason == Remembered && binding.Machine != m:
		binding.Detail = `the record overrides "existing"`
	case !binding.open() || binding.lost != nil:
	case m.Dying:
		b.refuse(binding, "bundle machine %s would be machine %s, which is being removed", binding.ID, m).Hintf("%s", b.listHosts())
	default:
		binding.bind(m, Existing, "")
	}
}

// checkCollisions lets bundle machines share a machine only where the operator
// has said so, now or in an earlier run.
func (b *binder) checkCollisions() {
	first := map[*model.Machine]*Binding{}
	for _, binding := range b.layout.Bindings {
		m := binding.Machine
		other := first[m]
		switch {
		case m == nil:
		case other == nil:
			first[m] = binding
		case binding.named() && other.named(), b.isRemembered(binding) && b.isRemembered(other):
			b.problems.Warnf(binding.at(), "bundle machines %s and %s are both machine %s", other.ID, binding.ID, m)
		default:
			b.problems.Errorf(binding.at(), "bundle machines %s (%s) and %s (%s) would both be machine %s",
				other.ID, other.Reason, binding.ID, binding.Reason, m).
				Hintf("map one of them elsewhere, or say that they share it: %s", pasteFlag(other.ID+"="+m.ID, binding.ID+"="+m.ID))
		}
	}
}

// named reports whether a map entry names the binding's very machine.
func (b *Binding) named() bool {
	return b.Reason == Mapped && !b.entry.filters() && b.entry.By != ByNew
}

// conclude settles a binding that got no machine, or checks the one it got.
func (b *binder) conclude(binding *Binding) {
	switch {
	case binding.Machine != nil:
		b.checkChoice(binding)
	case binding.Reason == Unresolved:
	case binding.Site == nil:
		binding.Reason = Unneeded
	case binding.spec.InModel && binding.entry.By != ByNew:
		b.refuse(binding, "the model has no machine %s", binding.ID).Hintf("say which is meant with --map-machines; %s", b.listHosts())
	default:
		binding.Reason = New
	}
}

// checkChoice looks for what is wrong with a machine that is bound already.
func (b *binder) checkChoice(binding *Binding) {
	m, spec := binding.Machine, binding.spec
	if doomed(m) {
		b.problems.Errorf(binding.at(), "bundle machine %s is machine %s, which Juju will destroy once %s has gone",
			binding.ID, m, diag.Join(model.UnitNames(m.Units))).
			Hintf("map it to another machine, or ask for a new one: %s", pasteFlag(binding.ID+"=new"))
	}
	if binding.Site == nil {
		return
	}
	if cons := spec.Constraints.Value; cons.HasArch() && m.Arch() != "" && m.Arch() != *cons.Arch {
		b.problems.Errorf(spec.Constraints.At, "bundle machine %s must be %s, but machine %s is %s", binding.ID, *cons.Arch, m, m.Arch())
	}
	if spec.Base.Stated && !spec.Base.Value.IsCompatible(m.Base) {
		// Containers bring their own base, so only a unit on the host is hurt.
		severity := diag.Warning
		if len(binding.Site.Units) > 0 {
			severity = diag.Error
		}
		b.problems.Addf(severity, spec.Base.At, "bundle machine %s asks for %s, but machine %s runs %s",
			binding.ID, spec.Base.Value.DisplayString(), m, m.Base.DisplayString())
	}
	if short := b.hardwareFor(binding.Site).shortfalls(m); len(short) > 0 && m.Hardware.Arch != nil {
		b.problems.Warnf(binding.at(), "machine %s is below what bundle machine %s asks for: it %s", m, binding.ID, strings.Join(short, ", "))
	}
}

// listHosts says what the operator could have named.
func (b *binder) listHosts() string {
	alive := slices.DeleteFunc(slices.Clone(b.hosts), func(m *model.Machine) bool { return m.Dying })
	if len(alive) == 0 {
		return "the model has no machines"
	}
	return "the model has " + listMachines(alive)
}

func listMachines(machines []*model.Machine) string {
	labels := make([]string, len(machines))
	for i, m := range machines {
		labels[i] = m.String()
	}
	return diag.Join(labels)
}

// pasteFlag spells out a flag that the operator can add to the same command.
func pasteFlag(entries ...string) string {
	return fmt.Sprintf("%s %s", mapFlag, strings.Join(entries, ","))
}
