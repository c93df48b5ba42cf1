// Package planfile reads and writes a saved plan: all that a plan would do, in a
// form that reads well in a merge request and that a later run is held against.
//
// It stores effects rather than the plan itself, which leaves the plan's own types free to
// change. Saving one adds no charm to the model, so that a merge request's job needs no
// write access: approval/unread.go bridges what only the charm could have told.
package planfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Version is the format of one model's plan, and severalVersion that of a file which lists several.
const (
	Version        = 1
	severalVersion = 2
)

// MaxSize bounds a plan file. A plan for the largest bundle is far smaller.
const MaxSize = 64 << 20

// maxEffects bounds what a file's counts may add up to.
const maxEffects = 2_000_000

// File is a saved plan. Its form is a public interface, described in
// docs/saved-plans.md: a field may be added, and none may change its meaning.
type File struct {
	Version int     `json:"juju-bundler-plan"`
	Command Command `json:"command"`
	Model   Model   `json:"model"`
	// Flags holds those that decide how much of the bundle the plan covers.
	Flags map[string]string `json:"flags"`
	// Salt goes into every seal. Bundle is the seal of the whole bundle.
	Salt   string `json:"salt"`
	Bundle string `json:"bundle"`
	// Stages lists the applications of each stage of --order.
	Stages [][]string `json:"stages,omitempty"`
	// Revisions holds, by application, what the plan took from Charmhub or keeps.
	Revisions map[string]Revisions `json:"revisions"`
	// Unread names the applications whose charms could not be read.
	Unread  []string `json:"unread,omitempty"`
	Changes []Change `json:"changes"`
}

// Command is the one that a plan is for.
type Command string

// The commands whose plans can be saved.
const (
	Deploy Command = "deploy"
	Remove Command = "remove"
)

// Model says which model a plan is for.
type Model struct {
	Name string `json:"name"`
	UUID string `json:"uuid"`
	// NextMachine is above the number of every machine that it had.
	NextMachine int `json:"next-machine"`
	// Hostnames tells the reader of those that the changes name.
	Hostnames map[string]string `json:"hostnames,omitempty"`
}

// Revisions are an application's charm revision, and its resources' by name.
type Revisions struct {
	Channel   string         `json:"channel"`
	Charm     int            `json:"charm"`
	Resources map[string]int `json:"resources,omitempty"`
}

// Change is an effect, and how often the plan has it if that is more than once.
type Change struct {
	approval.Effect
	Times int `json:"times,omitempty"`
}

// Run is what a plan is made from, besides the model.
type Run struct {
	Command Command
	Flags   map[string]string
	Bundle  *bundle.Bundle
	// Controller is the UUID of the model's controller.
	Controller string
}

// New returns the file for a plan.
func New(p *plan.Plan, s *model.Snapshot, run Run) File {
	f := File{
		Version: Version, Command: run.Command, Flags: run.Flags, Salt: rand.Text(),
		Model:     Model{Name: p.Model.Name, UUID: p.Model.UUID, NextMachine: p.Model.NextMachine},
		Revisions: map[string]Revisions{}, Unread: p.UnreadApplications(), Changes: []Change{},
	}
	sealer := newSealer(f.Salt, run.Controller)
	f.Bundle = sealer.sealBundle(run.Bundle)
	for _, stage := range p.Stages {
		f.Stages = append(f.Stages, stage.Applications)
	}
	for name, pin := range p.Revisions {
		f.Revisions[name] = Revisions{Channel: pin.Channel, Charm: pin.Revision, Resources: pin.Resources}
	}
	position := map[approval.Effect]int{}
	for _, effect := range approval.Of(p).Sealed(sealer.sealEffect).Effects {
		if i, repeated := position[effect]; repeated {
			f.Changes[i].Times = max(f.Changes[i].Times, 1) + 1
			continue
		}
		position[effect] = len(f.Changes)
		f.Changes = append(f.Changes, Change{Effect: effect})
	}
	f.Model.Hostnames = hostnames(f.Changes, s)
	return f
}

func hostnames(changes []Change, s *model.Snapshot) map[string]string {
	names := map[string]string{}
	for _, c := range changes {
		id := c.Place.Machine
		// Any other change of a machine has the bundle's ID for it.
		if c.Object.Kind == object.KindMachine && c.Verb != approval.AddMachine && c.Verb != approval.Set {
			id = c.Object.Name
		}
		if m := s.Machines[id]; m != nil && m.Name() != "" {
			names[id] = m.Name()
		}
	}
	return names
}

// CheckRun returns an error unless the plan is for this command, with these flags.
func (f File) CheckRun(run Run) error {
	if f.Command != run.Command {
		return fmt.Errorf("it is a plan for %s, not for %s", f.Command, run.Command)
	}
	var errs []error
	for _, flag := range natural.Sorted(slices.Concat(natural.Keys(f.Flags), natural.Keys(run.Flags))) {
		if f.Flags[flag] != run.Flags[flag] {
			errs = append(errs, fmt.Errorf("it was made with %s, and this run has %s", spellFlag(flag, f.Flags), spellFlag(flag, run.Flags)))
		}
	}
	return errors.Join(errs...)
}

func spellFlag(name string, flags map[string]string) string {
	switch value := flags[name]; value {
	case "":
		return "no --" + name
	case "true":
		return "--" + name
	default:
		return fmt.Sprintf("--%s %q", name, value)
	}
}

// CheckModel returns an error unless the plan is for this very model.
func (f File) CheckModel(name, uuid string) error {
	if f.Model.UUID == uuid {
		return nil
	}
	return fmt.Errorf("it is a plan for another model: %s (%s), not %s (%s)", f.Model.Name, f.Model.UUID, name, uuid)
}

// Approval returns what the plan allows a run to do, and whether that run's bundle
// is the one that the plan was made from.
func (f File) Approval(run Run) (allowed approval.Approval, sameBundle bool) {
	sealer := newSealer(f.Salt, run.Controller)
	allowed = approval.Approval{NextMachine: f.Model.NextMachine, Seal: sealer.sealEffect}
	for _, c := range f.Changes {
		allowed.Effects = append(allowed.Effects, slices.Repeat([]approval.Effect{c.Effect}, max(c.Times, 1))...)
	}
	return allowed, sealer.sealBundle(run.Bundle) == f.Bundle
}

// Pins returns the revisions that a run takes, wherever its channels have moved to.
func (f File) Pins() map[string]charms.Pin {
	pins := map[string]charms.Pin{}
	for name, r := range f.Revisions {
		pins[name] = charms.Pin{Channel: r.Channel, Revision: r.Charm, Resources: r.Resources}
	}
	return pins
}
