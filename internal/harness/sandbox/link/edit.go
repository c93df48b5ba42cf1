package link

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/juju/juju/environs/config"
	"github.com/juju/juju/rpc/params"
)

const (
	login       Call = "Admin.Login"
	fullStatus  Call = "Client.FullStatus"
	listClouds  Call = "Cloud.Clouds"
	createModel Call = "ModelManager.CreateModel"
)

func (l *Link) editRequest(call Call, message []byte) ([]byte, error) {
	if call != createModel {
		return message, nil
	}
	// Juju 3.6's type for these would drop the fields that Juju 4 has added.
	return edit(message, "params", func(args *map[string]any) {
		settings := map[string]any{config.CharmHubURLKey: l.config.CharmhubURL}
		given, _ := (*args)["config"].(map[string]any)
		maps.Copy(settings, given)
		(*args)["config"] = settings
	})
}

func (l *Link) editReply(call Call, message []byte) ([]byte, error) {
	switch call {
	case login:
		return edit(message, "response", l.editLogin)
	case fullStatus:
		if l.takeStatusRace() {
			return edit(message, "response", loseStatusRace)
		}
	case listClouds:
		return edit(message, "response", func(result *params.CloudsResult) {
			maps.DeleteFunc(result.Clouds, func(tag string, _ params.Cloud) bool { return tag != "cloud-"+l.config.Cloud })
		})
	case createModel:
		_, err := edit(message, "response", func(info *params.ModelInfo) { l.config.Created(*info) })
		return message, err
	}
	return message, nil
}

// RaceStatus makes the next n statuses lose a race with a new unit of each application.
// On a slow controller most do, for as long as units are being added.
func (l *Link) RaceStatus(n int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.statusRaces = n
}

func (l *Link) takeStatusRace() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.statusRaces == 0 {
		return false
	}
	l.statusRaces--
	return true
}

// loseStatusRace gives the error that Juju does for a unit which appeared after it
// had read the statuses, and before it read the units.
func loseStatusRace(status *params.FullStatus) {
	for name, app := range status.Applications {
		app.Err = &params.Error{Message: "workload not found", Code: params.CodeNotFound}
		status.Applications[name] = app
	}
}

// editLogin hides the server's own address, which clients would otherwise
// store and dial next time.
func (l *Link) editLogin(result *params.LoginResult) {
	if len(result.Servers) == 0 {
		return // The login is not complete.
	}
	result.Servers = [][]params.HostPort{{{
		Address: params.Address{Value: l.Addr().IP.String(), Type: "ipv4", Scope: "public"},
		Port:    l.Addr().Port,
	}}}
	l.mu.Lock()
	defer l.mu.Unlock()
	result.ServerVersion = cmp.Or(l.version, result.ServerVersion)
	for name, version := range l.facades {
		i := slices.IndexFunc(result.Facades, func(f params.FacadeVersions) bool { return f.Name == name })
		if i >= 0 {
			result.Facades[i].Versions = []int{version}
		}
	}
}

// edit applies change to one field of a message.
func edit[T any](message []byte, field string, change func(*T)) ([]byte, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(message, &fields); err != nil {
		return nil, fmt.Errorf("cannot decode message: %w", err)
	}
	var value T
	if err := json.Unmarshal(fields[field], &value); err != nil {
		return nil, fmt.Errorf("cannot decode %s: %w", field, err)
	}
	change(&value)
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("cannot encode %s: %w", field, err)
	}
	fields[field] = encoded
	return json.Marshal(fields)
}
