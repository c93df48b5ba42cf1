package jujucli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type resourceMeta struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Path string `json:"path"`
}

const (
	fromStore  = "store"
	fromUpload = "upload"
	// channelRevision asks for the revision that goes with the charm.
	channelRevision = -1
)

// addStoreResources registers resources from Charmhub, and returns their pending
// IDs by name.
func (c *client) addStoreResources(app string, charm addedCharm, resources map[string]resourceMeta) (map[string]string, error) {
	if len(resources) == 0 {
		return nil, nil
	}
	type charmResource struct {
		resourceMeta
		Origin      string `json:"origin"`
		Revision    int    `json:"revision"`
		Fingerprint string `json:"fingerprint"`
		Size        int64  `json:"size"`
	}
	params := struct {
		Tag string `json:"tag"`
		addedCharm
		Macaroon  *struct{}       `json:"macaroon"`
		Resources []charmResource `json:"resources"`
	}{Tag: value.ApplicationKind.Tag(app), addedCharm: charm}
	names := sortedKeys(resources)
	for _, name := range names {
		params.Resources = append(params.Resources, charmResource{resourceMeta: resources[name], Origin: fromStore, Revision: channelRevision})
	}
	var pending struct {
		IDs []string `json:"pending-ids"`
	}
	if err := c.model.call("Resources.AddPendingResources", params, &pending); err != nil {
		return nil, err
	}
	if len(pending.IDs) != len(names) {
		return nil, fmt.Errorf("cannot add resources: got %d IDs for %d", len(pending.IDs), len(names))
	}
	ids := map[string]string{}
	for i, name := range names {
		ids[name] = pending.IDs[i]
	}
	return ids, nil
}

type resource struct {
	Name      string    `json:"name"`
	Origin    string    `json:"origin"`
	Revision  int       `json:"revision"`
	Username  string    `json:"username"`
	Timestamp time.Time `json:"timestamp"`
}

func (c *client) resources(app string) ([]resource, error) {
	var list struct {
		Resources []resource `json:"resources"`
	}
	err := c.model.callBulk("Resources.ListResources", entities(value.ApplicationKind.Tag(app)), &list)
	return list.Resources, err
}

func listResources(c *client, args []string) error {
	resources, err := c.resources(args[0])
	if err != nil {
		return err
	}
	if len(resources) == 0 {
		c.remarkf("No resources to display.")
	}
	t := table{{"Resource", "Supplied by", "Revision"}}
	for _, r := range resources {
		switch {
		case r.Origin == fromStore:
			t.add(r.Name, r.Origin, strconv.Itoa(r.Revision))
		case r.Timestamp.IsZero():
			t.add(r.Name, r.Origin, "-")
		default:
			t.add(r.Name, cmp.Or(r.Username, r.Origin), r.Timestamp.Format("2006-01-02T15:04"))
		}
	}
	slices.SortFunc(t[1:], slices.Compare)
	return writeTables(c.stdout, t)
}
