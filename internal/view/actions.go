package view

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

func describeRun(action, receiver string, trigger bundle.Trigger) string {
	if trigger == bundle.BeforeRefresh {
		return fmt.Sprintf("run %s on %s before its refresh", action, receiver)
	}
	return fmt.Sprintf("run %s on %s before it is removed", action, receiver)
}

func (o Options) paramSettings(params []plan.Param) []setting {
	return each(params, func(p plan.Param) setting {
		return o.setting(label(plan.AspectParameter, p.Name), sensitive.Value{}, p.Written)
	})
}

type jsonAction struct {
	Name string `json:"name"`
	// Unit is APPLICATION/leader for the leader.
	Unit    string         `json:"unit"`
	Trigger bundle.Trigger `json:"trigger"`
}

func actionJSON(a plan.RunAction) jsonAction {
	return jsonAction{Name: a.Name, Unit: a.Receiver(), Trigger: a.Trigger}
}
