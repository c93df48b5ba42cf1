package view

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// describe puts an action in a few words, which hold no option's value.
func describe(action plan.Action) string {
	switch a := action.(type) {
	case plan.Record:
		return "update the record"
	case plan.Gate:
		return "continue once " + gateReasons[a.Reason]
	case plan.Await:
		return describeAwait(a)
	case plan.Recheck:
		return "check again what the removals would destroy"
	case plan.ConfigureModel:
		return "configure the model"
	case plan.ConstrainModel:
		return "constrain the model"
	case plan.CreatePool:
		return fmt.Sprintf("create storage pool %s (%s)", a.Name, a.Provider)
	case plan.UpdatePool:
		return fmt.Sprintf("update storage pool %s for new storage", a.Name)
	case plan.Upload:
		return "upload charm " + a.Name
	case plan.AddResources:
		return fmt.Sprintf("add %s for %s", english.Count(len(a.Resources), "resource"), a.Application)
	case plan.Deploy:
		return fmt.Sprintf("deploy %s (%s)", a.Application, describeCharm(a.Application, a.Charm))
	case plan.Refresh:
		return "refresh " + a.Application
	case plan.Configure:
		return "configure " + a.Application
	case plan.Constrain:
		return "constrain " + a.Application
	case plan.UpdateStorage:
		return fmt.Sprintf("update the storage of %s for new units; its volumes stay as they are", a.Application)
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
		if a.BundleMachine != "" {
			return "annotate bundle machine " + a.BundleMachine
		}
		return "annotate " + a.Application
	case plan.AddMachines:
		if a.Containers {
			return "add " + english.Count(len(a.Destinations), "container")
		}
		return "add " + english.Count(len(a.Destinations), "machine")
	case plan.AddUnits:
		return fmt.Sprintf("add %s of %s", english.Count(len(a.Units), "unit"), a.Application)
	case plan.Relate:
		return "relate " + a.Relation.Key()
	case plan.Offer:
		return fmt.Sprintf("offer %s:%s as %s", a.Application, strings.Join(a.Endpoints, ","), a.Name)
	case plan.Grant:
		return fmt.Sprintf("give %s %s access to offer %s", a.User, a.New, a.Offer)
	case plan.Consume:
		return fmt.Sprintf("consume %s as %s", a.URL, a.Name)
	case plan.CreateSecret:
		return "create secret " + a.Name
	case plan.UpdateSecret:
		return "replace the content of secret " + a.Secret.Name
	case plan.GrantSecret:
		return fmt.Sprintf("grant secret %s to %s", a.Secret, a.Application)
	case plan.RevokeSecret:
		return fmt.Sprintf("revoke secret %s from %s", a.Secret, a.Application)
	case plan.RunAction:
		return describeRun(a.Name, a.Receiver(), a.Trigger)
	case plan.Remove:
		return describeRemoval(a, a.Names())
	}
	return string(action.Kind())
}

var gateReasons = map[plan.GateReason]string{
	plan.EarlierChangesDone:  "every earlier change has succeeded",
	plan.SettingsInPlace:     "the model has those settings",
	plan.UploadsAccepted:     "the controller has accepted every upload and resource",
	plan.SecretsStored:       "every secret has its content",
	plan.SecretsGranted:      "the live applications may read their secrets",
	plan.MachinesOccupied:    "every machine of the plan has its first unit",
	plan.UnplacedUnitsLanded: "the units with no placement have their machines",
}

func describeAwait(a plan.Await) string {
	switch {
	case a.Pause > 0:
		return fmt.Sprintf("wait %s for the last change to take effect", a.Pause)
	case len(a.Ready) > 0:
		return "wait for " + english.Join(natural.Keys(a.Ready)) + " to be ready"
	case len(a.Gone) > 0:
		return "wait for " + english.Join(each(a.Gone, object.Object.String)) + " to be removed"
	case len(a.Empty) > 0:
		return "wait for " + english.Named("machine", a.Empty) + " to be empty"
	}
	return "wait for the agents to settle"
}

// describeWithHostnames is describe, with the names of the machines that it removes.
func describeWithHostnames(action plan.Action, losses plan.Losses) string {
	remove, removes := action.(plan.Remove)
	if !removes || remove.What != object.KindMachine {
		return describe(action)
	}
	hostnames := map[string]string{}
	for _, m := range losses.Machines {
		hostnames[m.Machine.ID] = m.Machine.Name
	}
	return describeRemoval(remove, each(remove.Names(), func(id string) string { return object.MachineRef{ID: id, Name: hostnames[id]}.String() }))
}

// describeRemoval never cuts the list short: the operator is to approve every name.
func describeRemoval(a plan.Remove, names []string) string {
	text := fmt.Sprintf("remove %s %s", english.Plural(len(names), string(a.What)), strings.Join(names, ", "))
	if len(names) > few {
		text = fmt.Sprintf("remove %s: %s", countOf(len(names), a.What), strings.Join(names, ", "))
	}
	switch {
	case a.Stranded:
		return text + ", which has no machine and never started"
	case a.Down:
		return text + " by force: no hook or action can run where a machine is down"
	case a.Replaced:
		return text + ", once every unit of its application is ready"
	case a.MakesRoom:
		return text + " first, because it blocks another change"
	}
	return text
}

func describeCharm(application string, ch plan.Charm) string {
	var parts []string
	if ch.Ref.Local {
		parts = append(parts, "local charm "+ch.Ref.Name+describeOriginal(ch))
	} else if ch.Ref.Name != application {
		parts = append(parts, "charm "+ch.Ref.Name)
	}
	if !ch.Ref.Local {
		parts = append(parts, describeRelease(ch.Ref))
	}
	if !ch.Base.Empty() {
		parts = append(parts, ch.Base.DisplayString())
	}
	return strings.Join(append(parts, ch.Ref.Arch), ", ")
}

// describeOriginal follows the name of a local charm.
func describeOriginal(ch plan.Charm) string {
	if ch.Original.Name == "" {
		return ""
	}
	return fmt.Sprintf(" copied from rev %d", ch.Original.Revision)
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
