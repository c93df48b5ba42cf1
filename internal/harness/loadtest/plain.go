package loadtest

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v2"
)

// Plain is a bundle read as ordinary YAML 1.1, and merged by Juju's rules for overlays.
// It shares no code with the plugin's reader, so a test can compare the two.
type Plain struct {
	Bundle       string
	DefaultBase  string `yaml:"default-base"`
	Series       string
	Applications map[string]*PlainApplication
	Machines     map[string]PlainMachine
	Saas         map[string]struct{ URL string }
	Relations    [][]string
}

// PlainMachine is a machine of a Plain.
type PlainMachine struct {
	Base, Series, Constraints string
	Annotations               map[string]string
}

// PlainApplication is an application of a Plain.
type PlainApplication struct {
	Charm, Channel, Base, Series, Constraints string
	Revision                                  *int
	Units                                     int `yaml:"num_units"`
	Scale                                     int
	To                                        []string
	Expose, Trust                             bool
	Options, Resources                        map[string]any
	Annotations, Bindings, Storage, Devices   map[string]string
	ExposedEndpoints                          map[string]map[string][]string `yaml:"exposed-endpoints"`
	Offers                                    map[string]struct {
		Endpoints []string
		ACL       map[string]string
	}
}

// MustReadPlain reads a rendered bundle, which must pass Verify.
func MustReadPlain(t testing.TB, text string) *Plain {
	t.Helper()
	plain, err := ReadPlain(text)
	if err == nil {
		err = plain.Verify()
	}
	if err != nil {
		t.Fatalf("juju deploy would refuse:\n%s\n%v", text, err)
	}
	return plain
}

// ReadPlain merges the documents of a bundle and its overlays, in order.
func ReadPlain(texts ...string) (*Plain, error) {
	var merged *Plain
	for _, text := range texts {
		decoder := yaml.NewDecoder(strings.NewReader(text))
		for {
			var doc document
			err := decoder.Decode(&doc)
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil {
				return nil, err
			}
			if merged == nil {
				merged = &doc.Plain
				err = merged.verifyFirstDocument()
			} else {
				merged.overlay(doc)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	if merged == nil {
		return nil, errors.New("there is no document")
	}
	return merged, nil
}

// document keeps which keys were written, as an overlay changes only those.
type document struct {
	Plain
	written struct {
		Applications, Saas map[string]map[string]any
	}
}

func (d *document) UnmarshalYAML(unmarshal func(any) error) error {
	var old struct{ Services map[string]*PlainApplication }
	err := errors.Join(unmarshal(&d.Plain), unmarshal(&d.written), unmarshal(&old))
	if d.Applications == nil {
		d.Applications = old.Services
	}
	return err
}

func (p *Plain) overlay(doc document) {
	for name, keys := range doc.written.Applications {
		switch {
		case keys == nil:
			delete(p.Applications, name)
			p.dropRelations(name)
		case p.Applications[name] == nil:
			put(&p.Applications, name, doc.Applications[name])
		default:
			p.Applications[name].overlay(doc.Applications[name], keys)
		}
	}
	for name, keys := range doc.written.Saas {
		put(&p.Saas, name, doc.Saas[name])
		if keys == nil {
			delete(p.Saas, name)
			p.dropRelations(name)
		}
	}
	p.Relations = append(p.Relations, doc.Relations...)
	if doc.Machines != nil {
		p.Machines = doc.Machines
	}
	if doc.Series != "" {
		p.Series = doc.Series
	}
}

func (p *Plain) dropRelations(name string) {
	p.Relations = slices.DeleteFunc(p.Relations, func(ends []string) bool {
		return slices.ContainsFunc(ends, func(end string) bool { return applicationOf(end) == name })
	})
}

func applicationOf(end string) string {
	name, _, _ := strings.Cut(end, ":")
	return name
}

func (a *PlainApplication) overlay(over *PlainApplication, keys map[string]any) {
	apply := map[string]func(){
		"charm":             func() { a.Charm = over.Charm },
		"channel":           func() { a.Channel = over.Channel },
		"revision":          func() { a.Revision = over.Revision },
		"base":              func() { a.Base = over.Base },
		"series":            func() { a.Series = over.Series },
		"constraints":       func() { a.Constraints = over.Constraints },
		"num_units":         func() { a.Units = over.Units },
		"scale":             func() { a.Scale = over.Scale },
		"to":                func() { a.To = over.To },
		"expose":            func() { a.Expose = over.Expose },
		"trust":             func() { a.Trust = over.Trust },
		"annotations":       func() { mergeByKey(&a.Annotations, over.Annotations, nil) },
		"bindings":          func() { mergeByKey(&a.Bindings, over.Bindings, nil) },
		"storage":           func() { mergeByKey(&a.Storage, over.Storage, nil) },
		"devices":           func() { mergeByKey(&a.Devices, over.Devices, nil) },
		"options":           func() { mergeByKey(&a.Options, over.Options, keys["options"]) },
		"resources":         func() { mergeByKey(&a.Resources, over.Resources, keys["resources"]) },
		"offers":            func() { mergeByKey(&a.Offers, over.Offers, keys["offers"]) },
		"exposed-endpoints": func() { mergeByKey(&a.ExposedEndpoints, over.ExposedEndpoints, keys["exposed-endpoints"]) },
	}
	for key := range keys {
		if change := apply[key]; change != nil {
			change()
		}
	}
}

// mergeByKey clears a map if the overlay's is null. If it is given the overlay's map
// as written, it deletes the entries that are null there.
func mergeByKey[V any](into *map[string]V, over map[string]V, written any) {
	if over == nil {
		*into = nil
	}
	entries, _ := written.(map[any]any)
	for key, value := range over {
		put(into, key, value)
		if entry, found := entries[key]; found && entry == nil {
			delete(*into, key)
		}
	}
}

func put[V any](into *map[string]V, key string, value V) {
	if *into == nil {
		*into = map[string]V{}
	}
	(*into)[key] = value
}
