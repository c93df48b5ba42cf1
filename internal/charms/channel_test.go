package charms_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/harness/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

func TestPinStandsForTheHeadOfItsChannel(t *testing.T) {
	var (
		none    = charms.Consent{}
		refresh = charms.Consent{Refresh: true}
		stable  = charms.Pin{Channel: "stable", Revision: 11, Resources: map[string]int{"bin": 7}}
		edge    = charms.Pin{Channel: "edge", Revision: 13}
	)
	for _, test := range []struct {
		name, live, stated string
		consent            charms.Consent
		pin                charms.Pin
		want               string
	}{
		{"a deploy", "", "", none, stable, "packaged stable 11 on 22.04 map[bin:7 doc:1]"},
		{"a refresh", "revision: 10", "", refresh, stable, "refresh to packaged stable 11 on 22.04 map[bin:7 doc:1]"},
		{"a refresh that is done", "revision: 11, resources: {bin: {revision: 7}}", "", refresh, stable, "packaged stable 11 on 22.04 map[]"},
		{"a refresh of a resource", "revision: 11, resources: {bin: {revision: 6}}", "", refresh, stable, "packaged stable 11 on 22.04 map[bin:7]"},
		{"a change of channel", "revision: 10", "channel: edge", refresh, edge, "refresh to packaged edge 13 on 22.04 map[bin:1 doc:1]"},
		{"a pin in another channel", "", "channel: edge", none, stable, "packaged edge 15 on 22.04 map[bin:1 doc:1]"},
		{"stated revisions", "", "channel: stable, revision: 9, resources: {bin: 2}", none, stable, "packaged stable 9 on 22.04 map[doc:1]"},
		{
			"only resources", "", "", none, charms.Pin{Channel: "stable", Revision: charms.AnyRevision, Resources: map[string]int{"doc": 3}},
			"packaged stable 12 on 22.04 map[bin:1 doc:3]",
		},
	} {
		description := ""
		if test.live != "" {
			description = "applications: {a: {charm: packaged, " + test.live + "}}"
		}
		req := request(t, "a: {charm: packaged, base: ubuntu@22.04, "+test.stated+"}", modeltest.Parse(t, description), test.consent)
		req.Pins = map[string]charms.Pin{"a": test.pin}
		got, choice := outcome(t, store, req)
		if choice != nil {
			got = fmt.Sprint(got, " ", choice.StoreResources)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func (s slow) Resources(ctx context.Context, q charms.Query) (map[string]charms.Listing, error) {
	time.Sleep(time.Second)
	return s.Store.Resources(ctx, q)
}

func (s slow) Describe(ctx context.Context, ref model.CharmRef, on base.Base, force bool) (*charms.Metadata, error) {
	time.Sleep(time.Second)
	return s.Store.Describe(ctx, ref, on, force)
}

func TestResourcesAndTracksAreReadAlongsideTheCharm(t *testing.T) {
	for _, test := range []struct {
		name, live, stated string
		waves              int
	}{
		{"a deploy on Kubernetes", "kubernetes: true", "", 2},
		{"a deploy of a revision there", "kubernetes: true", "channel: stable, revision: 9", 2},
		{"a deploy on machines, where many charms have none", "", "", 3},
		{"a rerun", "applications: {a: {charm: packaged, resources: {bin: {revision: 0}}}}", "", 1},
	} {
		req := request(t, "a: {charm: packaged, base: ubuntu@22.04, "+test.stated+"}", modeltest.Parse(t, test.live), charms.Consent{Refresh: true})
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			_, choice := outcome(t, slow{}, req)
			if took := time.Since(start); choice.StoreResources["bin"] != 1 || took != time.Duration(test.waves)*time.Second {
				t.Errorf("%s: got %v after %s on the fake clock, want revision 1 after %d answers' time", test.name, choice.StoreResources, took, test.waves)
			}
		})
	}
}
