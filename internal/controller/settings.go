package controller

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	charmresource "github.com/juju/charm/v12/resource"
	"github.com/juju/juju/api/client/application"
	"github.com/juju/juju/api/client/resources"
	coremodel "github.com/juju/juju/core/model"
	"github.com/juju/juju/rpc/params"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"golang.org/x/sync/errgroup"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// readDetails is the second wave. Each call fills in fields that no other touches.
func (r Reader) readDetails(ctx context.Context, s *model.Snapshot, needs model.Needs) error {
	var group errgroup.Group
	var tags []string
	var annotated []*map[string]string
	var refreshes bool
	var withResources []*model.Application
	for name, wanted := range natural.All(needs.Settings) {
		app := s.Applications[name]
		if app == nil || app.Dying {
			continue
		}
		app.Settings = &model.Settings{}
		group.Go(func() error { return r.readOptions(ctx, app) })
		mayRefresh := wanted.MayRefresh != nil && wanted.MayRefresh(app.Charm) && !s.Kubernetes
		refreshes = refreshes || mayRefresh
		if (wanted.Storage || mayRefresh) && r.conn(ctx).BestFacadeVersion("Application") >= applicationWithStorage {
			group.Go(func() error { return r.readDirectives(ctx, app) })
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
	read(&group, refreshes && !needs.Storage, &s.Storage, func() ([]model.Storage, error) { return r.storage(ctx) })
	group.Go(func() error { return r.readAnnotations(ctx, tags, annotated) })
	group.Go(func() error { return r.readResources(ctx, withResources) })
	group.Go(func() error { return r.readCrossModel(ctx, s, needs) })
	group.Go(func() error { return r.readSecrets(ctx, s, needs) })
	return group.Wait()
}

func (r Reader) readOptions(ctx context.Context, app *model.Application) error {
	// Juju's client would read every number as a float, which rounds a large integer.
	var got struct {
		params.ApplicationGetResults
		CharmConfig exactNumbers `json:"config"`
	}
	conn, args := r.conn(ctx), params.ApplicationGet{ApplicationName: app.Name, BranchName: coremodel.GenerationMaster}
	if err := conn.APICall("Application", conn.BestFacadeVersion("Application"), "", "Get", args, &got); err != nil {
		return readError("the settings of "+app.Name, err)
	}
	app.Settings.Constraints, app.Settings.Options = got.Constraints, map[string]model.Option{}
	for _, described := range []map[string]any{got.CharmConfig, got.ApplicationConfig} {
		for name, description := range described {
			if fields, ok := description.(map[string]any); ok {
				app.Settings.Options[name] = model.Option{Value: optionText(fields["value"]), Type: optionText(fields["type"]), Set: fields["source"] == "user"}
			}
		}
	}
	return nil
}

// exactNumbers is a JSON object whose numbers keep their digits.
type exactNumbers map[string]any

// UnmarshalJSON implements json.Unmarshaler.
func (e *exactNumbers) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode((*map[string]any)(e))
}

// optionText returns an option's value in the form that it is set in.
func optionText(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case json.Number:
		// Only a very large or very small float has an exponent.
		if f, err := v.Float64(); err == nil && strings.ContainsAny(v.String(), "eE") {
			return optionText(f)
		}
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case map[string]any:
		var pairs []string
		for key, item := range v {
			pairs = append(pairs, key+"="+optionText(item))
		}
		slices.Sort(pairs)
		return strings.Join(pairs, " ")
	}
	return fmt.Sprint(value)
}

func (r Reader) readDirectives(ctx context.Context, app *model.Application) error {
	info, err := application.NewClient(r.conn(ctx)).GetApplicationStorage(app.Name)
	if err != nil {
		return readError("the storage of "+app.Name, err)
	}
	// An error here leaves the directives unknown, as on an older controller.
	app.Settings.Storage = info.StorageConstraints
	return nil
}

func (r Reader) readAnnotations(ctx context.Context, tags []string, into []*map[string]string) error {
	if len(tags) == 0 {
		return nil
	}
	found, err := r.annotations(ctx, tags)
	if err != nil {
		return readError("annotations", err)
	}
	for i, values := range found {
		*into[i] = values
	}
	return nil
}

func (r Reader) readResources(ctx context.Context, apps []*model.Application) error {
	if len(apps) == 0 {
		return nil
	}
	client, err := resources.NewClient(r.conn(ctx))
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
		for _, found := range listed[i].Resources {
			resource := model.Resource{Revision: found.Revision}
			if found.Origin == charmresource.OriginUpload {
				resource = model.Resource{Uploaded: true, Fingerprint: found.Fingerprint.String()}
			}
			app.Settings.Resources[found.Name] = resource
		}
	}
	return nil
}
