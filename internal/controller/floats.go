package controller

import (
	"context"
	"maps"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Juju 4 cannot turn text into a float option's value in two places. It refuses
// such text in Deploy. And SetCharm, which reads the stored values as text,
// silently resets every float to its default.

const floatType = "float"

// deployOptions returns an application's options as text, except for floats,
// which are in a YAML document.
func deployOptions(a plan.Deploy) (options map[string]string, floats string, err error) {
	options, numbers := plan.Wanted(a.Options), map[string]float64{}
	for _, option := range a.Options {
		number, err := strconv.ParseFloat(options[option.Name], 64)
		if option.Type == floatType && err == nil {
			numbers[option.Name] = number
			delete(options, option.Name)
		}
	}
	if len(numbers) == 0 {
		return options, "", nil
	}
	document, err := yaml.Marshal(map[string]map[string]float64{a.Application: numbers})
	return options, string(document), err
}

// floatsAtRisk returns the options that SetCharm is about to reset.
func (w Writer) floatsAtRisk(ctx context.Context, name string) (map[string]string, error) {
	if !w.server().IsJuju4() {
		return nil, nil
	}
	options, err := w.reader().options(ctx, name)
	floats := map[string]string{}
	for key, option := range options {
		if option.Set && option.Type == floatType {
			floats[key] = option.Value
		}
	}
	return floats, err
}

// restoreFloats sets those of the floats that the new charm has too.
func (w Writer) restoreFloats(ctx context.Context, name string, floats map[string]string) error {
	if len(floats) == 0 {
		return nil
	}
	options, err := w.reader().options(ctx, name)
	if err != nil {
		return err
	}
	maps.DeleteFunc(floats, func(key, _ string) bool { return options[key].Set || options[key].Type != floatType })
	if len(floats) == 0 {
		return nil
	}
	return w.classify(w.api().SetOptions(ctx, name, floats))
}

func (r Reader) options(ctx context.Context, name string) (map[string]model.Option, error) {
	app := &model.Application{Name: name, Settings: &model.Settings{}}
	err := r.readOptions(ctx, app)
	return app.Settings.Options, err
}
