package plan

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// maxDocument is the most that Juju can keep of an application's options, or of one
// thing's annotations. Each set is one MongoDB document, which with Juju's own
// fields must fit in 16 MiB.
const maxDocument = 16<<20 - 64<<10

// checkSizes refuses options and annotations that the controller could not store.
func checkSizes(in Input, want wanted) diag.List {
	var problems diag.List
	check := func(at diag.Pos, what string, values map[string]string) {
		size := 0
		for key, value := range values {
			size += len(key) + len(value)
		}
		if size > maxDocument {
			problems.Errorf(at, "%s come to %.1f MiB, and Juju can store less than 16 MiB", what, float64(size)/(1<<20)).
				Hintf("give a large file to the charm as a resource")
		}
	}
	for _, app := range want.applications {
		check(app.spec.At, "the options of "+app.name, finalOptions(app))
		check(app.spec.At, "the annotations of "+app.name, finalAnnotations(app.liveSettings().Annotations, app.spec.Annotations))
	}
	for id, m := range natural.All(in.Bundle.Machines) {
		check(m.At, "the annotations of bundle machine "+id, finalAnnotations(nil, m.Annotations))
	}
	return problems
}

// finalOptions returns the options that will be set once the plan is applied.
func finalOptions(app application) map[string]string {
	options := map[string]string{}
	for name, option := range app.liveSettings().Options {
		if option.Set && !slices.Contains(app.defaults, name) {
			options[name] = option.Value
		}
	}
	maps.Copy(options, Wanted(app.options))
	return options
}

func finalAnnotations(live map[string]string, stated map[string]bundle.Text) map[string]string {
	annotations := map[string]string{}
	maps.Copy(annotations, live)
	for key, text := range stated {
		annotations[key] = text.Content.Reveal()
	}
	return annotations
}

// checkBlocks refuses the changes that "juju disable-command" has turned off.
func checkBlocks(s *model.Snapshot, changes []Change) diag.List {
	var problems diag.List
	refuse := func(what string, block *model.Block, commands string) {
		if block.Message != "" {
			what += ": " + block.Message
		}
		problems.Errorf(diag.Pos{}, "%s", what).Hintf("juju enable-command %s allows them again", commands)
	}
	alters := func(c Change) bool { return !c.Action.Kind().Bookkeeping() }
	removes := func(c Change) bool { return c.Action.Kind() == KindRemove }
	if block := s.Blocks.Changes; block != nil && slices.ContainsFunc(changes, alters) {
		refuse("changes to model "+s.Name+" are blocked", block, "all")
	}
	if block := s.Blocks.Removals; block != nil && slices.ContainsFunc(changes, removes) {
		refuse("removals from model "+s.Name+" are blocked", block, "remove-object")
	}
	return problems
}
