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
	for _, app := range want.applications {
		if size := documentSize(finalOptions(app)); size > maxDocument {
			problems.Error(app.spec.At, diag.OptionsTooLarge{Application: app.name, Bytes: size})
		}
		if size := documentSize(finalAnnotations(app.liveSettings().Annotations, app.spec.Annotations)); size > maxDocument {
			problems.Error(app.spec.At, diag.AnnotationsTooLarge{Of: diag.Requester{Application: app.name}, Bytes: size})
		}
	}
	for id, m := range natural.All(in.Bundle.Machines) {
		if size := documentSize(finalAnnotations(nil, m.Annotations)); size > maxDocument {
			problems.Error(m.At, diag.AnnotationsTooLarge{Of: diag.Requester{BundleMachine: id}, Bytes: size})
		}
	}
	return problems
}

func documentSize(values map[string]string) int {
	size := 0
	for key, value := range values {
		size += len(key) + len(value)
	}
	return size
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
	removes := func(c Change) bool { return c.Action.Kind() == KindRemove }
	if block := s.Blocks.Changes; block != nil && slices.ContainsFunc(changes, Change.altersModel) {
		problems.Error(diag.Pos{}, diag.CommandsDisabled{Model: s.Name, Comment: block.Message})
	}
	if block := s.Blocks.Removals; block != nil && slices.ContainsFunc(changes, removes) {
		problems.Error(diag.Pos{}, diag.CommandsDisabled{Model: s.Name, Removals: true, Comment: block.Message})
	}
	return problems
}
