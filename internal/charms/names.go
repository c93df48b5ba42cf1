package charms

import (
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/charmfile"
)

// Names returns the name of each application's charm, without asking a store. It
// leaves out a local charm that cannot be read.
func Names(b *bundle.Bundle) map[string]string {
	names := map[string]string{}
	for application, app := range b.Applications {
		switch {
		case app.Charm.Name != "":
			names[application] = app.Charm.Name
		case app.Charm.Uploaded != "":
			if url, err := charm.ParseURL(app.Charm.Uploaded); err == nil {
				names[application] = url.Name
			}
		default:
			// A charm that could not be packed or uploaded still has a name.
			if local, err := charmfile.Read(app.Charm.Path); err == nil {
				names[application] = local.Meta.Name
			}
		}
	}
	return names
}
