package export

import (
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Pins returns an overlay's entry that holds a bundle's application to a Charmhub
// charm and to revisions of its resources. For a resource that has none among
// them, it keeps the bundle's revision. A file or an image is left to the bundle.
func Pins(app *bundle.Application, ch model.CharmRef, revisions map[string]int) *bundle.Application {
	pins := &bundle.Application{
		Name:      app.Name,
		Channel:   channelOf(ch),
		Revision:  stated(ch.Revision),
		Resources: map[string]bundle.Resource{},
	}
	for name, resource := range app.Resources {
		if resource.Source == "" && resource.Revision >= 0 {
			pins.Resources[name] = bundle.Resource{Revision: resource.Revision}
		}
	}
	for name, revision := range revisions {
		if app.Resources[name].Source == "" {
			pins.Resources[name] = bundle.Resource{Revision: revision}
		}
	}
	return pins
}
