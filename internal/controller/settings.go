package controller

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	charmresource "github.com/juju/charm/v12/resource"
	"github.com/juju/juju/api/client/application"
	"github.com/juju/juju/api/client/resources"
	coremodel "github.com/juju/juju/core/model"
	"github.com/juju/juju/rpc/params"
	"github.com/juju/names/v5"
	"golang.org/x/sync/errgroup"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// storageFacade is the first version of the Application facade to tell an
// application's storage directives.
const storageFacade = 22

// readDetails is the second wave. Each call fills in fields that no other touches.
func (c *Client) readDetails(ctx context.Context, s *model.Snapshot, needs Needs) error {
	var group errgroup.Group
	var tags []string
	var annotated []*map[string]string
	var withResources []*model.Application
	for name, wanted := range natural.All(needs.Settings) {
		app := s.Applications[name]
		if app == nil || app.Dying {
			continue
		}
		app.Settings = &model.Settings{}
		group.Go(func() error { return c.readOptions(ctx, app) })
		if wanted.Storage && c.conn(ctx).BestFacadeVersion("Application") >= storageFacade {
			group.Go(func() error { return c.readDirectives(ctx, app) })
		}
		if wanted.Annotations {
			tags, annotated = append(tags, names.NewApplicationTag(name).String()), append(annotated, &app.Settings.Annotations)
		}
		withResources = append(withResources, app)
	}
	if needs.MachineAnnotations {
		for id, m := range s.Machines {
			tags, annotated = append(tags, names.NewMachineTag(id).String()), append(annotated, &m.Annotations)
		}
	}
	group.Go(func() error { return c.readAnnotations(ctx, tags, annotated) })
	group.Go(func() error { return c.readResources(ctx, withResources) })
	group.Go(func() error { return c.readCrossModel(ctx, s, needs) })
	return group.Wait()
}

func (c *Client) readOptions(ctx context.Context, app *model.Application) error {
	got, err := application.NewClient(c.conn(ctx)).Get(coremodel.GenerationMaster, app.Name)
	if err != nil {
		return readError("the settings of "+app.Name, err)
	}
	app.Settings.Constraints, app.Settings.Options = got.Constraints, map[string]model.Option{}
	for _, described := range []map[string]any{got.CharmConfig, got.ApplicationConfig} {
		for name, description := range described {
			if fields, ok := description.(map[string]any); ok {
				app.Settings.Options[name] = model.Option{Value: spell(fields["value"]), Set: fields["source"] == "user"}
			}
		}
	}
	return nil
}

// readError treats something that went between the two waves as a reason to read again.
func readError(what string, err error) error {
	wrapped := fmt.Errorf("cannot read %s: %w", what, err)
	if params.IsCodeNotFound(err) {
		return classed{wrapped, model.ErrTransient}
	}
	return wrapped
}

// spell writes a JSON value as a string option would be sent.
func spell(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case map[string]any:
		var pairs []string
		for key, item := range v {
			pairs = append(pairs, key+"="+spell(item))
		}
		slices.Sort(pairs)
		return strings.Join(pairs, " ")
	}
	return fmt.Sprint(value)
}

func (c *Client) readDirectives(ctx context.Context, app *model.Application) error {
	info, err := application.NewClient(c.conn(ctx)).GetApplicationStorage(app.Name)
	if err != nil {
		return readError("the storage of "+app.Name, err)
	}
	// An error here leaves the directives unknown, as on an older controller.
	app.Settings.Storage = info.StorageConstraints
	return nil
}

func (c *Client) readAnnotations(ctx context.Context, tags []string, into []*map[string]string) error {
	if len(tags) == 0 {
		return nil
	}
	found, err := c.annotations(ctx, tags)
	if err != nil {
		return readError("annotations", err)
	}
	for i, values := range found {
		*into[i] = values
	}
	return nil
}

func (c *Client) readResources(ctx context.Context, apps []*model.Application) error {
	if len(apps) == 0 {
		return nil
	}
	client, err := resources.NewClient(c.conn(ctx))
	if err != nil {
		return err
	}
	appNames := make([]string, len(apps))
	for i, app := range apps {
		appNames[i] = app.Name
	}
	listed, err := client.ListResources(appNames)
	if err != nil {
		return readError("resources", err)
	}
	for i, app := range apps {
		app.Settings.Resources = map[string]model.Resource{}
		for _, r := range listed[i].Resources {
			resource := model.Resource{Revision: r.Revision}
			if r.Origin == charmresource.OriginUpload {
				resource = model.Resource{Uploaded: true, Fingerprint: r.Fingerprint.String()}
			}
			app.Settings.Resources[r.Name] = resource
		}
	}
	return nil
}
