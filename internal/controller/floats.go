package controller

import (
	"context"
	"errors"
	"maps"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Juju 4 cannot turn text into a float option's value in two places. It refuses
// such text in Deploy. And SetCharm, which reads the stored values as text,
// silently resets every float to its default.

// deployOptions returns an application's options as text. On Juju 4 the floats go
// in a YAML document instead, and any empty strings with them: beside a document,
// empty text resets its option to the default.
func deployOptions(a plan.Deploy, juju4 bool) (options map[string]string, document string, err error) {
	options, typed := plan.Wanted(a.Options), map[string]any{}
	if !juju4 {
		return options, "", nil
	}
	for _, option := range a.Options {
		text := options[option.Name]
		if number, err := strconv.ParseFloat(text, 64); option.Type == model.FloatType && err == nil {
			typed[option.Name] = number
		} else if text == "" {
			typed[option.Name] = ""
		}
	}
	if len(typed) == 0 {
		return options, "", nil
	}
	for name := range typed {
		delete(options, name)
	}
	encoded, err := yaml.Marshal(map[string]map[string]any{a.Application: typed})
	return options, string(encoded), err
}

// FloatsAtRisk implements apply.Target.
func (w Writer) FloatsAtRisk(ctx context.Context, name string) (map[string]string, error) {
	if !w.server().IsJuju4() {
		return nil, nil
	}
	options, err := w.reader().options(ctx, name)
	return model.NonDefaultFloats(options), err
}

// RestoreFloats implements apply.Target.
func (w Writer) RestoreFloats(ctx context.Context, name string, floats map[string]string) error {
	lost, err := w.reader().unsetFloats(ctx, name, floats)
	if err != nil || len(lost) == 0 {
		return err
	}
	if err := w.api().SetOptions(ctx, name, lost); err != nil {
		return w.classify(err)
	}
	if lost, err = w.reader().unsetFloats(ctx, name, lost); err == nil && len(lost) > 0 {
		return errors.New("the model does not show what the controller accepted")
	}
	return err
}

// unsetFloats returns those of some floats that an application's charm has, and that are not set.
func (r Reader) unsetFloats(ctx context.Context, name string, floats map[string]string) (map[string]string, error) {
	options, err := r.options(ctx, name)
	unset := maps.Clone(floats)
	maps.DeleteFunc(unset, func(key, _ string) bool { return options[key].Set || options[key].Type != model.FloatType })
	return unset, err
}

func (r Reader) options(ctx context.Context, name string) (map[string]model.Option, error) {
	app := &model.Application{Name: name, Settings: &model.Settings{}}
	err := r.readOptions(ctx, app)
	return app.Settings.Options, err
}
