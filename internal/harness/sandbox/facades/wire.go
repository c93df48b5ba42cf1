package facades

import (
	"errors"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// This file has the wire types that several facades share.

type entity struct {
	Tag string `json:"tag"`
}

type entities struct {
	Entities []entity `json:"entities"`
}

// results answers a bulk call, item for item.
type results[T any] struct {
	Results []T `json:"results"`
}

// failure is embedded in a result that may be an error instead.
type failure struct {
	Error *apiserver.Error `json:"error,omitempty"`
}

// result is the commonest shape of an item that has a value.
type result[T any] struct {
	failure
	Result *T `json:"result,omitempty"`
}

type stringResult struct {
	failure
	Result string `json:"result"`
}

// wireError returns nil for nil.
func wireError(err error) *apiserver.Error {
	if err == nil {
		return nil
	}
	code, _ := errors.AsType[state.Code](err)
	return &apiserver.Error{Message: err.Error(), Code: string(code)}
}

func failed(err error) failure { return failure{wireError(err)} }

func resultOf[T any](v *T, err error) result[T] {
	if err != nil {
		return result[T]{failure: failed(err)}
	}
	return result[T]{Result: v}
}

// each handles the items of a bulk call one after another, as Juju does. With no
// items it returns nil.
func each[T, R any](items []T, handle func(T) R) []R {
	var list []R
	for _, item := range items {
		list = append(list, handle(item))
	}
	return list
}

// try is each for items that can only succeed or fail.
func try[T any](items []T, handle func(T) error) results[failure] {
	return results[failure]{each(items, func(item T) failure { return failed(handle(item)) })}
}

// convert makes a map with the same keys, or nil of one that is empty.
func convert[V, W any](m map[string]V, f func(V) W) map[string]W {
	if len(m) == 0 {
		return nil
	}
	converted := make(map[string]W, len(m))
	for key, v := range m {
		converted[key] = f(v)
	}
	return converted
}

// keyBy makes a map of a list, or nil of one that is empty.
func keyBy[T, V any](items []T, f func(T) (string, V)) map[string]V {
	if len(items) == 0 {
		return nil
	}
	m := make(map[string]V, len(items))
	for _, item := range items {
		key, v := f(item)
		m[key] = v
	}
	return m
}

// A null is a field that is required, and that the sandbox has nothing to put in.
type null *none

type base struct {
	Name    string `json:"name"`
	Channel string `json:"channel"`
}

func baseOf(b value.Base) base { return base{b.OS, b.Channel()} }

type charmOrigin struct {
	Source       string `json:"source"`
	Type         string `json:"type"`
	ID           string `json:"id"`
	Hash         string `json:"hash,omitempty"`
	Track        string `json:"track,omitempty"`
	Risk         string `json:"risk,omitempty"`
	Branch       string `json:"branch,omitempty"`
	Revision     *int   `json:"revision,omitempty"`
	Architecture string `json:"architecture,omitempty"`
	Base         base   `json:"base"`
}

func originOf(o state.Origin) charmOrigin {
	return charmOrigin{
		Source: o.Source, Type: o.Type, ID: o.ID, Hash: o.Hash,
		Track: o.Channel.Track, Risk: o.Channel.Risk, Branch: o.Channel.Branch,
		Revision: o.Revision, Architecture: o.Architecture, Base: baseOf(o.Base),
	}
}

func (o charmOrigin) parse() (origin state.Origin, err error) {
	origin = state.Origin{Source: o.Source, Type: o.Type, ID: o.ID, Hash: o.Hash, Architecture: o.Architecture}
	if o.Revision != nil && *o.Revision >= 0 {
		origin.Revision = o.Revision
	}
	if o.Architecture != "" && !value.IsArchitecture(o.Architecture) {
		return origin, state.NotValid.Errorf("architecture %q not valid", o.Architecture)
	}
	if o.Risk != "" && !value.IsRisk(o.Risk) {
		return origin, state.NotValid.Errorf("risk %q not valid", o.Risk)
	}
	if text := (value.Channel{Track: o.Track, Risk: o.Risk, Branch: o.Branch}).String(); text != "" {
		if origin.Channel, err = value.ParseChannel(text); err != nil {
			return origin, err
		}
	}
	origin.Base, err = value.NewBase(o.Base.Name, o.Base.Channel)
	return origin, err
}

type placement struct {
	Scope     string `json:"scope"`
	Directive string `json:"directive"`
}

type storageDirective struct {
	Pool  string `json:"pool,omitempty"`
	Size  uint64 `json:"size,omitempty"`
	Count uint64 `json:"count,omitempty"`
}

type exposedEndpoint struct {
	Spaces []string `json:"expose-to-spaces,omitempty"`
	CIDRs  []string `json:"expose-to-cidrs,omitempty"`
}

func exposedEndpointsOf(app *state.Application) map[string]exposedEndpoint {
	return convert(app.Exposed, func(e state.Exposure) exposedEndpoint { return exposedEndpoint(e) })
}

type entityStatus struct {
	Status state.StatusValue `json:"status"`
	Info   string            `json:"info"`
	Since  *time.Time        `json:"since"`
}

func entityStatusOf(s state.Status) entityStatus {
	return entityStatus{s.Value, s.Message, new(s.Since.UTC())}
}

// withApplication reads from the application that a tag names.
func withApplication[T any](c *caller, tag string, read func(*state.State, *state.Application) T) (zero T, err error) {
	name, err := value.ApplicationKind.ID(tag)
	if err != nil {
		return zero, err
	}
	return state.Get(c.model, func(s *state.State) (T, error) {
		app, err := s.Application(name)
		if err != nil {
			return zero, err
		}
		return read(s, app), nil
	})
}
