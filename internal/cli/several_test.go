package cli

import (
	"slices"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// A typed flag reaches every site file unless it is among ownFlags, so each new one needs a decision.
func TestEveryFlagIsMeantForOneModelOrForAll(t *testing.T) {
	forEachFile := []string{
		"accept-status", "allow-downgrade", "change-channel", "controller", "defer-saas", "destroy-storage", "explain", "force",
		"ignore", "lenient", "machines", "no-new-machines", "no-prompt", "no-relations", "parallel", "prune", "refresh",
		"relate-when-ready", "release-machines", "relocate", "retry", "settle", "show-secrets", "site", "skip-secrets", "strict",
		"summary", "trust", "whole-model",
	}
	for _, a := range actions() {
		if _, several := a.(repeatable); !several {
			continue
		}
		if undecided := filter.Without(natural.Keys(flagsOf(a)), slices.Concat(ownFlags, runFlags, forEachFile)); len(undecided) > 0 {
			t.Errorf("%s has the flags %v", a.info().Name, undecided)
		}
	}
}
