package agents

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

type hookKind string

const (
	install          hookKind = "install"
	leaderElected    hookKind = "leader-elected"
	configChanged    hookKind = "config-changed"
	start            hookKind = "start"
	upgradeCharm     hookKind = "upgrade-charm"
	secretChanged    hookKind = "secret-changed"
	stop             hookKind = "stop"
	remove           hookKind = "remove"
	relationCreated  hookKind = "relation-created"
	relationJoined   hookKind = "relation-joined"
	relationChanged  hookKind = "relation-changed"
	relationDeparted hookKind = "relation-departed"
	relationBroken   hookKind = "relation-broken"
	runAction        hookKind = "action"
)

// A hook is one event that a charm is to handle, or an action.
type hook struct {
	kind hookKind
	// subject is the other unit or the secret that it is about, if there is one.
	subject string
	// member is set for a relation's hook.
	member *member
	// secret and revision are set for secret-changed.
	secret   *trackedSecret
	revision int
	// action is set for an action, and parameters are as the charm sees them.
	action     *state.Action
	parameters charm.Parameters
}

func (h *hook) name() string {
	if h.action != nil {
		return h.action.Name
	}
	if h.member != nil {
		return h.member.endpoint.Name + "-" + string(h.kind)
	}
	return string(h.kind)
}

// label tells an action from a hook of the same name.
func (h *hook) label() string {
	if h.action != nil {
		return "action:" + h.name()
	}
	return h.name()
}

// message is that of an agent that runs the hook. Read in Juju's source.
func (h *hook) message() string {
	if h.action != nil {
		return "running action " + h.name()
	}
	if h.subject != "" {
		return fmt.Sprintf("running %s hook for %s", h.name(), h.subject)
	}
	return fmt.Sprintf("running %s hook", h.name())
}

// nextHook returns nil if the unit has no hook to run. A charm that has yet to arrive
// holds back the options and the relations. Read in Juju's source. The places of
// relation-created, leader-elected and secret-changed in the order are assumed.
func (u *uniter) nextHook() *hook {
	app := u.unit.Application
	switch {
	case u.upgradeDue:
		return &hook{kind: upgradeCharm}
	case u.unit.Life != state.Alive:
		return u.nextLastHook()
	case !u.installed:
		return &hook{kind: install}
	case u.outdated():
		return nil
	}
	for _, m := range u.members {
		if !m.created && !m.leaving && !m.implicit() {
			return &hook{kind: relationCreated, member: m}
		}
	}
	switch {
	case app.Leader == u.unit && !u.elected:
		return &hook{kind: leaderElected}
	case u.configVersion != u.watch.configVersion:
		return &hook{kind: configChanged}
	case !u.started:
		return &hook{kind: start}
	}
	if h := u.nextSecretHook(); h != nil {
		return h
	}
	return u.nextRelationHook()
}

// nextLastHook has a dying unit leave its relations, and then undo as much as it
// has done. Read in Juju's source.
func (u *uniter) nextLastHook() *hook {
	switch {
	case len(u.members) > 0:
		return u.nextRelationHook()
	case u.started:
		return &hook{kind: stop}
	case u.installed:
		return &hook{kind: remove}
	}
	return nil
}

func (u *uniter) nextRelationHook() *hook {
	for _, m := range u.members {
		if h := m.nextHook(); h != nil {
			return h
		}
	}
	return nil
}
