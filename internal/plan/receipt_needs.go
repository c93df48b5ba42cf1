package plan

import (
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// NeedsToCheck lists what must be read of a model to tell whether it shows some
// changes, and no more. Status alone shows any that is not named here.
func NeedsToCheck(receipts []*Receipt) model.Needs {
	needs := model.Needs{Brief: true, Settings: map[string]model.SettingsNeeds{}}
	read := func(application string, parts settingsParts) {
		if parts == (settingsParts{}) {
			return
		}
		n, listed := needs.Settings[application]
		if !listed {
			n = model.SettingsNeeds{NoOptions: true, NoResources: true}
		}
		n.NoOptions, n.NoResources = n.NoOptions && !parts.options, n.NoResources && !parts.resources
		n.Storage, n.Annotations = n.Storage || parts.storage, n.Annotations || parts.annotations
		needs.Settings[application] = n
	}
	for _, r := range receipts {
		switch a := r.Action.(type) {
		case ConfigureModel, ConstrainModel:
			needs.Brief = false
		case CreatePool, UpdatePool:
			needs.Pools = true
		case Deploy:
			configured := len(a.Options) > 0 || !a.Constraints.IsEmpty()
			read(a.Application, settingsParts{options: configured, resources: len(r.Resources) > 0, storage: len(a.Storage) > 0})
		case Refresh:
			read(a.Application, settingsParts{resources: len(r.Resources) > 0, storage: len(a.Storage) > 0})
		case Configure:
			read(a.Application, settingsParts{options: true})
		case Constrain:
			read(a.Application, settingsParts{options: true})
		case UpdateStorage:
			read(a.Application, settingsParts{storage: true})
		case Annotate:
			read(a.Application, settingsParts{annotations: a.Application != ""})
			needs.MachineAnnotations = needs.MachineAnnotations || a.Application == ""
		case Grant:
			needs.Offers = true
		case CreateSecret:
			needs.Secrets, needs.Checksums = true, append(needs.Checksums, a.Name)
		case UpdateSecret:
			needs.Secrets, needs.Checksums = true, append(needs.Checksums, a.Secret.Name)
		case GrantSecret, RevokeSecret:
			needs.Secrets = true
		case Remove:
			needs.Secrets = needs.Secrets || a.What == object.KindSecret
		}
	}
	return needs
}

// settingsParts picks among an application's settings. Its constraints come with its options.
type settingsParts struct{ options, resources, storage, annotations bool }
