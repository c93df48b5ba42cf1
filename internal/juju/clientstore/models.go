package clientstore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// cachedModels is one controller's entry of models.yaml, which may be out of date.
type cachedModels struct {
	Current string `yaml:"current-model"`
	ByName  map[string]struct {
		UUID string `yaml:"uuid"`
		Type string `yaml:"type"`
	} `yaml:"models"`
}

// Model is a model as the store, or a controller, lists it.
type Model struct {
	// Name is "owner/name".
	Name, UUID string
	Kubernetes bool
}

// Models returns those that the store knows on a controller, by name.
func (s *Store) Models(controller string) []Model {
	var models []Model
	for name, m := range s.models.ByController[controller].ByName {
		// The controller can tell what an incomplete entry lacks.
		if m.UUID != "" && m.Type != "" {
			models = append(models, Model{Name: name, UUID: m.UUID, Kubernetes: m.Type == "caas"})
		}
	}
	slices.SortFunc(models, func(a, b Model) int { return cmp.Compare(a.Name, b.Name) })
	return models
}

// ModelNames returns "controller:owner/name" for every model in the store, by UUID.
func (s *Store) ModelNames() map[string]string {
	names := map[string]string{}
	for controller := range s.models.ByController {
		for _, m := range s.Models(controller) {
			names[m.UUID] = controller + ":" + m.Name
		}
	}
	return names
}

// SplitModelName splits "[CONTROLLER:]MODEL". Either part may be empty.
func SplitModelName(text string) (controller, model string) {
	if controller, model, found := strings.Cut(text, ":"); found {
		return controller, model
	}
	return "", text
}

// Request holds all the ways in which a user may have named a model.
type Request struct {
	// Model is the value of -m, and EnvModel that of JUJU_MODEL.
	Model, EnvModel string
	// Controller is that of -c, or else of JUJU_CONTROLLER.
	Controller string
}

// Choice is the model that a request means, which may not exist.
type Choice struct {
	Controller string
	// Model is "owner/name", a name of the user's own, or the start of a UUID.
	Model string
}

// Choose applies juju's rules, and the store's current controller and model.
func (s *Store) Choose(r Request) (Choice, error) {
	controller, model := SplitModelName(cmp.Or(r.Model, r.EnvModel))
	if controller == "" {
		prefix, _ := SplitModelName(r.EnvModel)
		if prefix != "" && r.Controller != "" && prefix != r.Controller {
			return Choice{}, fmt.Errorf("JUJU_MODEL names controller %s, and -c or JUJU_CONTROLLER names %s", prefix, r.Controller)
		}
		controller = cmp.Or(prefix, r.Controller, s.controllers.Current)
	}
	_, known := s.Controller(controller)
	model = cmp.Or(model, s.models.ByController[controller].Current)
	switch {
	case len(s.controllers.ByName) == 0:
		//nolint:staticcheck // It starts as juju's own message does, which scripts look for.
		return Choice{}, fmt.Errorf("No controllers registered in %s; juju bootstrap, juju register or juju login adds one", s.dir)
	case controller == "":
		return Choice{}, fmt.Errorf("no controller is selected in %s; give -m CONTROLLER:MODEL, or run juju switch", s.dir)
	case !known:
		return Choice{}, fmt.Errorf("controller %s not found", controller)
	case model == "":
		return Choice{}, fmt.Errorf("no model is selected on controller %s; give -m, or run juju switch", controller)
	}
	return Choice{Controller: controller, Model: model}, nil
}

// minUUIDPrefix is how much of a UUID juju takes for a model's name.
const minUUIDPrefix = 6

// hyphenated spells an owner as early releases of Juju 4 do.
var hyphenated = strings.NewReplacer("@", "-", ".", "-", "+", "-")

// Find returns the chosen one of some models. A bare name is one of user's own.
func (c Choice) Find(models []Model, user string) (Model, error) {
	name := c.Model
	if !strings.Contains(name, "/") {
		name = user + "/" + name
	}
	for _, matches := range []func(Model) bool{
		func(m Model) bool { return m.Name == name },
		func(m Model) bool { return m.Name == hyphenated.Replace(name) },
		func(m Model) bool { return len(c.Model) >= minUUIDPrefix && strings.HasPrefix(m.UUID, c.Model) },
	} {
		i := slices.IndexFunc(models, matches)
		if i < 0 {
			continue
		}
		if slices.ContainsFunc(models[i+1:], matches) {
			return Model{}, fmt.Errorf("%s could be more than one model of controller %s; give more of its UUID, or its name", c.Model, c.Controller)
		}
		return models[i], nil
	}
	return Model{}, fmt.Errorf("model %s:%s not found", c.Controller, name)
}
