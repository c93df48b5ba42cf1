package placement

import (
	"maps"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// constraintsOf returns what an application will ask of its machines. live may
// be nil. The architecture that Juju adds to a live application's constraints is
// left out, so that a run which resumes another asks for the very same machines.
func constraintsOf(spec *bundle.Application, live *model.Application) constraints.Value {
	if spec.Constraints.Stated || live == nil || live.Settings == nil {
		return spec.Constraints.Value
	}
	cons := live.Settings.Constraints
	cons.Arch = nil
	return cons
}

// spacesOf returns the spaces that an application will be bound to, except alpha.
// That is where endpoints are when nobody has bound them, and it may have no subnets.
func spacesOf(spec *bundle.Application, live *model.Application, defaultSpace string) []string {
	spaces := map[string]string{"": defaultSpace}
	if live != nil {
		maps.Copy(spaces, live.Bindings)
	}
	if spec.Bindings[""].Value != "" {
		// The endpoints in the old default space move with it.
		oldDefault := spaces[""]
		maps.DeleteFunc(spaces, func(_, space string) bool { return space == oldDefault })
	}
	for endpoint, space := range spec.Bindings {
		if endpoint != "" || space.Value != "" {
			spaces[endpoint] = space.Value
		}
	}
	named := func(space string) bool { return space != "" && space != names.DefaultSpace }
	return natural.Sorted(filter.Keep(slices.Collect(maps.Values(spaces)), named))
}

// constraintsForNew returns the constraints of a machine or container that is
// made for an application. They name its bound spaces, since a container gets
// an interface only in those that its constraints name.
func constraintsForNew(in *input, app *appSlots, container bool) constraints.Value {
	cons, spaces := app.constraints, app.spaces
	// Asked for alone, alpha would only make a cloud with no subnets refuse a machine.
	if bindsToAlpha(app.spec) && (container || len(spaces) > 0) {
		spaces = slices.Concat(spaces, []string{names.DefaultSpace})
	}
	if len(spaces) == 0 {
		return cons
	}
	if cons.Spaces != nil {
		spaces = slices.Concat(spaces, *cons.Spaces)
	} else if inherited := in.req.Model.Constraints.Spaces; inherited != nil {
		// Juju applies the model's spaces only to a machine that names none.
		compatible := func(space string) bool { return !slices.Contains(spaces, strings.TrimPrefix(space, "^")) }
		spaces = slices.Concat(spaces, filter.Keep(*inherited, compatible))
	}
	spaces = natural.Sorted(spaces)
	cons.Spaces = &spaces
	return cons
}

func bindsToAlpha(spec *bundle.Application) bool {
	for _, space := range spec.Bindings {
		if space.Value == names.DefaultSpace {
			return true
		}
	}
	return false
}

// missingSpaces returns those of the spaces in which m has no address. It is nil
// while m's addresses are unknown.
func missingSpaces(m *model.Machine, spaces []string) []string {
	if len(m.Spaces) == 0 {
		return nil
	}
	return filter.Without(spaces, m.Spaces)
}
