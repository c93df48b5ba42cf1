package plan

import (
	"path"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Scope picks the applications that a run deals with. An entry is a name or a glob.
type Scope struct {
	Only, Except []string
}

// Includes reports whether the run deals with an application.
func (s Scope) Includes(name string) bool {
	return (len(s.Only) == 0 || matchesAny(s.Only, name)) && !matchesAny(s.Except, name)
}

// Saas names those of a bundle that the run deals with. Each goes with the applications
// that are related to it. One that has none is left out only by --only.
func (s Scope) Saas(of *bundle.Bundle) []string {
	users := map[string][]string{}
	for _, r := range of.Relations {
		for i, end := range r.Ends {
			users[end.Application] = append(users[end.Application], r.Ends[1-i].Application)
		}
	}
	return filter.Keep(natural.Keys(of.Saas), func(name string) bool {
		return slices.ContainsFunc(users[name], s.Includes) || len(users[name])+len(s.Only) == 0
	})
}

// Partial reports whether the run may leave any application out.
func (s Scope) Partial() bool {
	return len(s.Only)+len(s.Except) > 0
}

// Check reports each entry that matches no application of the bundle, nor any of the other names.
func (s Scope) Check(of *bundle.Bundle, others []string) diag.List {
	return slices.Concat(checkPatterns("--only", s.Only, of, others), checkPatterns("--except", s.Except, of, others))
}

// MaySwitch reports whether an application may take another charm, or the same from another source.
func (o Options) MaySwitch(name string) bool {
	return matchesAny(o.Switch, name)
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		// checkPatterns reports a malformed one.
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

func checkPatterns(flag string, patterns []string, of *bundle.Bundle, others []string) diag.List {
	var problems diag.List
	at, known := diag.Pos{File: flag}, natural.Keys(of.Applications)
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			problems.Error(at, diag.MalformedApplicationGlob{Pattern: pattern})
			continue
		}
		matches := func(name string) bool { return matchesAny([]string{pattern}, name) }
		if !slices.ContainsFunc(known, matches) && !slices.ContainsFunc(others, matches) {
			problems.Error(at, diag.NoApplicationMatches{Pattern: diag.NotAmong(pattern, known)})
		}
	}
	return problems
}
