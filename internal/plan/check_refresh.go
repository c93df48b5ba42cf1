package plan

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// checkRefresh finds why the controller would not move an application from the
// charm that it runs to the chosen one. Relations are checked as obstacles.
func checkRefresh(s *model.Snapshot, app application) diag.List {
	from, to := app.choice.Running, app.metadata()
	if from == nil {
		return nil
	}
	var problems diag.List
	refuse := func(why string) *diag.Problem {
		return problems.Errorf(app.spec.Charm.At, "%s: Juju cannot refresh %s", app.name, why)
	}
	if from.Meta.Subordinate != to.Meta.Subordinate {
		refuse("between a subordinate charm and a principal one")
	}
	if from.Format >= charm.FormatV2 && to.Format == charm.FormatV1 {
		refuse("from a charm with a manifest to one that lists series")
	}
	if !s.Kubernetes {
		for name := range natural.All(from.Meta.Storage) {
			if change := refusedStorageChange(s, app, name); change != "" {
				refuse("to a charm that " + change)
			}
		}
		return problems
	}
	if differ(from.Meta.Storage, to.Meta.Storage) {
		refuse("to a charm with other storage on Kubernetes")
	}
	if differ(from.Meta.Devices, to.Meta.Devices) && !s.Capabilities.NoDeviceCheck {
		refuse("to a charm with other devices on Kubernetes")
	}
	if !reflect.DeepEqual(from.Meta.Deployment, to.Meta.Deployment) {
		refuse("to a charm with another kind of deployment on Kubernetes")
	}
	if isPodSpec(from) && len(to.Meta.Containers) > 0 && app.live.Scale+len(app.live.Units) > 0 {
		refuse("from a pod-spec charm to a sidecar one while it has units").Hintf("first run: juju scale-application %s 0", app.name)
	}
	return problems
}

// differ does not tell an empty map from none, which depends on how a charm was read.
func differ[V any](x, y map[string]V) bool {
	return len(x)+len(y) > 0 && !reflect.DeepEqual(x, y)
}

func isPodSpec(metadata *charms.Metadata) bool {
	return metadata.Format == charm.FormatV1 && slices.Contains(metadata.Meta.Series, base.KubernetesSeries)
}

// refusedStorageChange says what the new charm does to one storage of the running
// charm, if Juju refuses that. It completes "a charm that".
func refusedStorageChange(s *model.Snapshot, app application, name string) string {
	old := app.choice.Running.Meta.Storage[name]
	now, kept := app.metadata().Meta.Storage[name]
	directive, directiveKnown := app.liveSettings().Storage[name]
	switch {
	case !kept && old.CountMin > 0:
		return "drops the required storage " + name
	case !kept && usesStorage(s, app.name, name):
		return fmt.Sprintf("drops storage %s, which its units still have", name)
	case !kept:
		return ""
	case now.Type != old.Type:
		return fmt.Sprintf("changes storage %s from %s to %s", name, old.Type, now.Type)
	case now.Location != old.Location:
		return fmt.Sprintf("moves storage %s from %q to %q", name, old.Location, now.Location)
	case now.Shared != old.Shared:
		return fmt.Sprintf("changes whether storage %s is shared", name)
	case now.ReadOnly != old.ReadOnly:
		return fmt.Sprintf("changes whether storage %s is read-only", name)
	case now.CountMax >= 0 && (old.CountMax < 0 || now.CountMax < old.CountMax):
		return "allows fewer instances of storage " + name
	case old.Location != "" && old.CountMax == 1 && now.CountMax != 1:
		return fmt.Sprintf("allows several instances of storage %s, which has a location", name)
	case directiveKnown && directive.Size < now.MinimumSize:
		return fmt.Sprintf("needs %dM of storage %s, where the application has %dM", now.MinimumSize, name, directive.Size)
	case directiveKnown && directive.Count > 0 && directive.Count < uint64(now.CountMin):
		return fmt.Sprintf("needs %s of storage %s, where the application has %d", english.Count(now.CountMin, "instance"), name, directive.Count)
	}
	return ""
}

func usesStorage(s *model.Snapshot, application, name string) bool {
	return slices.ContainsFunc(s.Storage, func(instance model.Storage) bool {
		return model.ApplicationOf(instance.Unit) == application && strings.HasPrefix(instance.ID, name+"/")
	})
}
