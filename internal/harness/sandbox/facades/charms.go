package facades

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/repository"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// A charmID is a charm in the Charmhub of the caller's model.
type charmID struct {
	hub    repository.Charmhub
	url    value.CharmURL
	origin state.Origin
}

func (c *caller) parseCharmID(url string, origin charmOrigin) (id charmID, err error) {
	if id.url, err = value.ParseCharmURL(url); err != nil {
		return id, err
	}
	if id.url.Schema != value.CharmhubSchema || origin.Source != state.Charmhub {
		return id, fmt.Errorf("unknown schema for charm URL %q", url)
	}
	if id.origin, err = origin.parse(); err != nil {
		return id, err
	}
	id.hub, err = state.Get(c.model, func(s *state.State) (repository.Charmhub, error) {
		return repository.Charmhub(s.Setting("charmhub-url")), nil
	})
	return id, err
}

type resolveCharms struct {
	Resolve []resolveCharm `json:"resolve"`
}

type resolveCharm struct {
	Reference string      `json:"reference"`
	Origin    charmOrigin `json:"charm-origin"`
}

type resolveResult struct {
	failure
	URL    string      `json:"url"`
	Origin charmOrigin `json:"charm-origin"`
	// A release has one of these two, and sends it even if it is null.
	SupportedBases  *[]base   `json:"supported-bases,omitempty"`
	SupportedSeries *[]string `json:"supported-series,omitempty"`
}

func (c *caller) resolveCharms(args resolveCharms) (capitalResults[resolveResult], error) {
	return capitalResults[resolveResult]{each(args.Resolve, func(arg resolveCharm) resolveResult {
		r, err := c.resolveCharm(arg)
		result := resolveResult{failure: failed(err)}
		if err == nil {
			result.URL, result.Origin = r.URL.String(), originOf(r.Origin)
		}
		if c.release.supportedSeries {
			result.SupportedSeries = new(each(r.Bases, value.Base.Series))
		} else {
			result.SupportedBases = new(each(r.Bases, func(b value.Base) base { return base{b.OS, b.Track} }))
		}
		return result
	})}, nil
}

// resolveCharm takes only the name from a reference. A series in the URL is that of
// the origin's base, if it has one by then. Read in Juju's source.
func (c *caller) resolveCharm(arg resolveCharm) (repository.Resolved, error) {
	id, err := c.parseCharmID(arg.Reference, arg.Origin)
	if err != nil {
		return repository.Resolved{}, err
	}
	r, err := c.resolve(id)
	if c.release.seriesInURLs {
		r.URL.Series = r.Origin.Base.Series()
	}
	return r, err
}

func (c *caller) resolve(id charmID) (repository.Resolved, error) {
	r, err := id.hub.Resolve(id.url.Name, id.origin)
	if err == nil && c.release.pinsChecked && id.origin.Revision != nil {
		err = r.CheckArchitecture()
	}
	return r, err
}

type addCharm struct {
	URL    string      `json:"url"`
	Origin charmOrigin `json:"charm-origin"`
}

type originResult struct {
	Origin charmOrigin `json:"charm-origin"`
}

// addCharm keeps what the origin resolves to, under the URL that it was given.
// It asks Charmhub even if the model has the charm. Read in Juju's source.
func (c *caller) addCharm(args addCharm) (originResult, error) {
	id, err := c.parseCharmID(args.URL, args.Origin)
	switch {
	case err != nil:
		return originResult{}, err
	case id.origin.Base.IsZero():
		return originResult{}, state.BadRequest.Errorf("base required for Charmhub charms")
	case id.url.Revision < 0:
		return originResult{}, fmt.Errorf("expected charm URL with revision, got %q", args.URL)
	}
	resolved, err := c.resolve(id)
	if err != nil {
		return originResult{}, fmt.Errorf("retrieving essential metadata for charm %q: %w", args.URL, err)
	}
	ch, err := resolved.Charm()
	if err != nil {
		return originResult{}, err
	}
	if ch.Charm, err = c.model.Accept(ch.Charm); err != nil {
		return originResult{}, fmt.Errorf("setting charm %q: %w", args.URL, err)
	}
	ch.URL = id.url
	return state.Get(c.model, func(s *state.State) (originResult, error) {
		if !s.AddCharm(ch) {
			resolved.Origin.ID, resolved.Origin.Hash = ch.ID, ch.Hash
		}
		return originResult{originOf(resolved.Origin)}, nil
	})
}

type charmURLsAndOrigins struct {
	Entities []struct {
		URL    string      `json:"charm-url"`
		Origin charmOrigin `json:"charm-origin"`
	} `json:"entities"`
}

type downloadInfo struct {
	URL    string      `json:"url"`
	Origin charmOrigin `json:"charm-origin"`
}

func (c *caller) getDownloadInfos(args charmURLsAndOrigins) (infos results[downloadInfo], _ error) {
	for _, arg := range args.Entities {
		id, err := c.parseCharmID(arg.URL, arg.Origin)
		if err != nil {
			return infos, err
		}
		url, origin, err := id.hub.Download(id.url.Name, id.origin)
		if err != nil {
			return infos, err
		}
		infos.Results = append(infos.Results, downloadInfo{url, originOf(origin)})
	}
	return infos, nil
}

// listCharmResources fails as a whole if any charm does. Read in Juju's source.
func (c *caller) listCharmResources(args charmURLsAndOrigins) (lists results[[]charmResource], _ error) {
	for _, arg := range args.Entities {
		id, err := c.parseCharmID(arg.URL, arg.Origin)
		if err != nil {
			return lists, err
		}
		resources, err := id.hub.ListResources(id.url.Name, id.origin)
		if err != nil {
			return lists, err
		}
		lists.Results = append(lists.Results, append([]charmResource{}, each(resources, charmResourceOf)...))
	}
	return lists, nil
}
