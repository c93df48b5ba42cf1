package controller

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/clientstore"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// replaying is a controller that gives one response to every call.
type replaying struct {
	*fakeConn
	response []byte
}

func (r replaying) Call(_ context.Context, _ string, _ int, _ string, _, reply any) error {
	return json.Unmarshal(r.response, reply)
}

func readerOf(response []byte) Reader {
	l := linkTo(nil, 1)
	l.conn = replaying{response: response}
	l.server = api.Server{Version: version.MustParse("3.6.0"), Facades: map[string][]int{"Client": {8}, "Charms": {7}}}
	c := &connection{store: new(clientstore.Store)}
	c.model.Store(l)
	return Reader{c}
}

// recorded returns a response that a real controller gave.
func recorded(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(bundletest.CorpusPath(t, "captured/rpc/"+name))
	if err != nil {
		t.Fatal(err)
	}
	frame := struct{ Response json.RawMessage }{data}
	if err := json.Unmarshal(bytes.Clone(data), &frame); err != nil {
		t.Fatal(err)
	}
	return frame.Response
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestRecordedStatusIsRead(t *testing.T) {
	t.Parallel()
	s, err := readerOf(recorded(t, "fullstatus-3.6.0-subordinate.json")).Status(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got := []string{fmt.Sprintln(s.Version, s.Now.Format(time.DateTime))}
	for _, m := range s.Hosts() {
		got = append(got, fmt.Sprintln(m, m.InstanceID, m.Base, m.Constraints, m.Arch(), m.Spaces, m.Addresses[0], m.Agent.Value, m.Instance.Value, m.Modification.Value))
	}
	for _, app := range natural.All(s.Applications) {
		got = append(got, fmt.Sprintln(app.Name, app.Charm.Name, app.Charm.Revision, app.Charm.Channel, app.Charm.Arch, app.Base, app.Subordinate, len(app.Bindings)))
		for _, u := range app.Units {
			got = append(got, fmt.Sprintln(u.Name, u.Machine, u.Principal, u.Leader, u.Agent.Value, u.Workload.Value, u.Agent.Since.Format(time.TimeOnly)))
		}
	}
	for _, r := range s.Relations {
		got = append(got, fmt.Sprintln(r.Key(), r.Container, r.Status.Value))
	}
	wantLines(t, got,
		"3.6.0 2024-12-04 02:01:53\n",
		"0 (juju-eb2c2c-0) juju-eb2c2c-0 ubuntu@22.04/stable arch=amd64 amd64 [alpha] 10.149.76.219 started running applied\n",
		"ntp ntp 50 latest/stable amd64 ubuntu@20.04/stable true 6\n",
		"ntp/0 0 ubuntu/0 true idle active 01:44:47\n",
		"ubuntu ubuntu 25 latest/stable amd64 ubuntu@22.04/stable false 1\n",
		"ubuntu/0 0  true idle active 01:44:44\n",
		"ntp:juju-info ubuntu:juju-info true joined\n",
	)
}

func TestRecordedCharmIsRead(t *testing.T) {
	t.Parallel()
	charm, err := readerOf(recorded(t, "charminfo-postgresql-k8s-20.json")).Installed(t.Context(), "ch:amd64/focal/postgresql-k8s-20")
	if err != nil {
		t.Fatal(err)
	}
	meta := charm.Meta
	wantLines(t, []string{
		fmt.Sprintln(meta.Name, meta.Series, meta.MinJujuVersion, charm.Bases, charm.Builds[0].Architectures, natural.Keys(meta.CombinedRelations())),
		fmt.Sprintln(meta.Provides["db"].Role, meta.Provides["db"].Interface, meta.Provides["db"].Scope, meta.Resources["postgresql-image"].Type),
		fmt.Sprintln(meta.Storage["pgdata"].Type, meta.Storage["pgdata"].CountMax, meta.Storage["pgdata"].Location),
	},
		"postgresql-k8s [kubernetes] 2.9.0 [ubuntu@20.04/stable] [amd64] [db db-admin peer]\n",
		"provider pgsql global oci-image\n",
		"filesystem 1 /srv\n",
	)
}

func TestCharmIsReadWhileAnyOfItsSeriesIsKnown(t *testing.T) {
	t.Parallel()
	for series, want := range map[string]string{`"centos8", "focal"`: "[ubuntu@20.04/stable]", `"centos8"`: "centos8"} {
		charm, err := readerOf([]byte(`{"meta": {"name": "db", "series": [`+series+`]}}`)).Installed(t.Context(), "local:db-1")
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(charm.Bases)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gave %s", series, got)
		}
	}
}

func TestStatusFailsOnWhatItCannotReadAndPassesOverWhatIsNew(t *testing.T) {
	t.Parallel()
	const known = `"model": {"version": "3.6.14"}, `
	for fields, want := range map[string]string{
		known + `"machines": {"0": {"constraints": "mem=4G ip-family=dual", "hardware": "arch=armhf cores=2 gpus=1", "rack": 7}}`: "",

		known + `"machines": {"0": {"constraints": "mem=lots"}}`:                "machine 0",
		known + `"machines": {"0": {"hardware": "cores=many"}}`:                 "machine 0",
		known + `"remote-applications": {"db": {"err": {"message": "broken"}}}`: "saas db: broken",
		known + `"offers": {"db": {"err": {"message": "broken"}}}`:              "offer db: broken",
		`"model": {"version": "three"}`:                                         "three",
	} {
		_, err := readerOf([]byte("{" + fields + "}")).Status(t.Context())
		if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%s gave %v", fields, err)
		}
	}
}

func TestStorageThatCannotBeReadNeverCountsAsSafe(t *testing.T) {
	t.Parallel()
	on := func(backing, tag, owner string) api.Backing {
		return api.Backing{Tag: backing, Storage: &api.Storage{Tag: tag, OwnerTag: owner}}
	}
	got, err := attachedStorage([]api.Backing{
		on("filesystem-0", "storage-data-0", "unit-db-0"),
		on("filesystem-0-lxd-1-2", "storage-data-1", "unit-db-1"),
		on("disk-3", "storage-data-2", "unit-db-2"),
		on("volume-4", "storage-data-1", "unit-db-1"),
		on("volume-5", "storage-detached-3", ""),
		{Tag: "volume-6"},
	}, fateByID)
	want := []model.Storage{
		{ID: "data/0", Unit: "db/0", Fate: model.FateDetached}, {ID: "data/1", Unit: "db/1", Fate: model.FateDestroyed}, {ID: "data/2", Unit: "db/2", Fate: model.FateUnknown},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("got %v (-want +got):\n%s", err, diff)
	}
	for _, unreadable := range []api.Backing{on("volume-0", "data/0", "unit-db-0"), on("volume-0", "storage-data-0", "db/0")} {
		if _, err := attachedStorage([]api.Backing{unreadable}, fateByID); err == nil {
			t.Errorf("%+v was passed over", unreadable.Storage)
		}
	}
}
