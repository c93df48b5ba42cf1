// Package wording turns the reasons of package diag into messages and hints.
// The two packages keep each topic in a file of the same name.
package wording

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// topics has a function for each file of reasons. Each returns the zero text for
// a reason that is not its own.
var topics = []func(diag.Reason) text{
	// Reading files
	yamlFile, yamlSyntax,
	bundleValue, bundleSection, bundleApplication, bundleCharm,
	bundleRelation, bundleSecret, bundleTo,
	// juju-deployer, site files, charms and commands
	deployerFile, deployerService, siteFile, load, charmhub, export, fetch, render, flags,
	// Placing
	mapSyntax, mapping, mappingRecord, machines, placement,
	// Planning
	actions, capabilities, charmChecks, kubernetes, modelChecks, modelSettings, options, refresh, relations, spaces, storage,
	comparison, liveOffers, removals, ownership, liveSecrets, recordedSources, scope, severalModels,
}

// Problem is a problem in words.
type Problem struct {
	Severity diag.Severity
	At       diag.Pos
	Message  string
	// Hint says what to do about it, and may be empty.
	Hint string
}

// Of words one problem.
func Of(p *diag.Problem) Problem {
	worded := textOf(p.Reason)
	return Problem{Severity: p.Severity, At: p.At, Message: worded.message, Hint: worded.hint}
}

func textOf(reason diag.Reason) text {
	for _, topic := range topics {
		if worded := topic(reason); worded != (text{}) {
			return worded
		}
	}
	panic(fmt.Sprintf("the reason %T has no wording", reason))
}

// String returns the problem on one line, without its severity.
func (p Problem) String() string {
	line := p.Message
	if p.At.File != "" {
		line = p.At.String() + ": " + line
	}
	if p.Hint != "" {
		line += " (" + p.Hint + ")"
	}
	return line
}

// All words some problems, and returns the distinct ones in reading order. Errors
// come last, so that they are still on the screen when the command ends.
func All(problems diag.List) []Problem {
	var all []Problem
	for _, p := range problems {
		all = append(all, Of(p))
	}
	slices.SortFunc(all, func(a, b Problem) int {
		return cmp.Or(a.Severity.Compare(b.Severity), a.At.Compare(b.At), cmp.Compare(a.Message, b.Message), cmp.Compare(a.Hint, b.Hint))
	})
	return slices.Compact(all)
}

// Lines returns the problems in reading order, one on each line.
func Lines(problems diag.List) string {
	var lines strings.Builder
	for _, p := range All(problems) {
		fmt.Fprintf(&lines, "%s: %s\n", p.Severity, p)
	}
	return lines.String()
}

// Err returns the problems that stop the run as one error, with a line for each.
// It returns nil if there are none.
func Err(problems diag.List) error {
	var errs []error
	for _, p := range All(problems) {
		if p.Severity == diag.Error {
			errs = append(errs, errors.New(p.String()))
		}
	}
	return errors.Join(errs...)
}
