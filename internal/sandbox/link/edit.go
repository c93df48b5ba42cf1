package link

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/juju/juju/environs/config"
	"github.com/juju/juju/rpc/params"
)

const (
	login       Call = "Admin.Login"
	listClouds  Call = "Cloud.Clouds"
	createModel Call = "ModelManager.CreateModel"
)

func (l *Link) editRequest(call Call, message []byte) ([]byte, error) {
	if call != createModel {
		return message, nil
	}
	return edit(message, "params", func(args *params.ModelCreateArgs) {
		if args.Config == nil {
			args.Config = map[string]any{}
		}
		if _, ok := args.Config[config.CharmHubURLKey]; !ok {
			args.Config[config.CharmHubURLKey] = l.config.CharmhubURL
		}
	})
}

func (l *Link) editReply(call Call, message []byte) ([]byte, error) {
	switch call {
	case login:
		return edit(message, "response", l.editLogin)
	case listClouds:
		return edit(message, "response", func(result *params.CloudsResult) {
			maps.DeleteFunc(result.Clouds, func(tag string, _ params.Cloud) bool { return tag != "cloud-"+l.config.Cloud })
		})
	case createModel:
		return edit(message, "response", func(info *params.ModelInfo) { l.config.Created(*info) })
	}
	return message, nil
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
