package approval_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

func TestOnlyWhatACharmTellsIsTakenForSpelling(t *testing.T) {
	relation := func(verb approval.Verb, ends string) approval.Effect {
		var r object.Relation
		if err := r.UnmarshalText([]byte(ends)); err != nil {
			t.Fatal(err)
		}
		return approval.Effect{Verb: verb, Object: r.Object()}
	}
	set := func(application string, aspect plan.Aspect, name, value string) approval.Effect {
		return approval.Effect{Verb: approval.Set, Object: object.Application(application), Aspect: aspect, Name: name, Value: sensitive.Plain(value)}
	}
	type effects = []approval.Effect
	const add, option, resource = approval.Add, plan.AspectOption, plan.AspectResource
	for name, test := range map[string]struct {
		saved  approval.Effect
		later  effects
		excess int
	}{
		"inferred endpoints":         {relation(add, "db web"), effects{relation(add, "db:sql web:backend")}, 0},
		"another endpoint":           {relation(add, "db:admin web"), effects{relation(add, "db:sql web:backend")}, 1},
		"another application":        {relation(add, "db web"), effects{relation(add, "db:sql lb:backend")}, 1},
		"a second relation":          {relation(add, "db web"), effects{relation(add, "db:sql web:backend"), relation(add, "db:admin web:admin")}, 1},
		"its removal":                {relation(add, "db web"), effects{relation(approval.Remove, "db:sql web:backend")}, 1},
		"an option's spelling":       {set("db", option, "debug", "yes"), effects{set("db", option, "debug", "true")}, 0},
		"another option":             {set("db", option, "debug", "yes"), effects{set("db", option, "verbose", "true")}, 1},
		"an option that is read now": {set("web", option, "debug", "false"), effects{set("web", option, "debug", "true")}, 1},
		"a resource's revision":      {set("db", resource, "seed", "1"), effects{set("db", resource, "seed", "2")}, 1},
		"a resource with no upload":  {set("db", resource, "seed", "1"), effects{set("db", resource, "spare", "-1")}, 0},
	} {
		difference := approval.Difference{Missing: effects{test.saved}, Excess: test.later}
		if excess := difference.WithoutSpelling(approval.Unread{Approved: []string{"db", "web"}, Later: []string{"db"}}).Excess; len(excess) != test.excess {
			t.Errorf("%s: the excess is %+v", name, excess)
		}
	}
}
