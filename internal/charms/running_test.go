package charms_test

import (
	"context"
	"errors"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/harness/charmstest"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

var errUnreadable = errors.New("cannot read the reply")

// unreadable cannot read any charm that the model has.
type unreadable struct{ charmstest.Store }

func (unreadable) Installed(context.Context, string) (*charms.Metadata, error) {
	return nil, errUnreadable
}

func TestRunningHidesNoFailure(t *testing.T) {
	db := &model.Application{Name: "db", Charm: model.CharmRef{URL: "ch:amd64/db-1", Name: "db"}}
	retired := &model.Application{Name: "old", Charm: model.CharmRef{URL: "cs:old-1"}}
	for _, c := range []struct {
		name  string
		store charms.Store
		app   *model.Application
		found int
		err   error
	}{
		{"readable", store, db, 1, nil},
		{"offline", charms.Offline{}, db, 0, nil},
		{"from the retired store", unreadable{}, retired, 0, nil},
		{"unreadable", unreadable{}, db, 0, errUnreadable},
	} {
		set, err := charms.Running(t.Context(), c.store, []*model.Application{c.app})
		if len(set) != c.found || !errors.Is(err, c.err) {
			t.Errorf("%s: got %d charms and %v, want %d and %v", c.name, len(set), err, c.found, c.err)
		}
	}
}
