package api

import "context"

// Base is an operating system, and a channel that may lack its risk.
type Base struct {
	Name    string `json:"name"`
	Channel string `json:"channel"`
}

// The values of an Origin's Source and Type.
const (
	SourceCharmhub = "charm-hub"
	SourceLocal    = "local"
	TypeCharm      = "charm"
	TypeBundle     = "bundle"
)

// Origin says where a charm comes from, and which build of it is meant.
type Origin struct {
	Source string `json:"source"`
	Type   string `json:"type"`
	// ID and Hash are Charmhub's. Either both are set, or neither.
	ID     string `json:"id"`
	Hash   string `json:"hash,omitempty"`
	Track  string `json:"track,omitempty"`
	Risk   string `json:"risk,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Revision is nil for the channel's own, since there is a revision 0.
	Revision     *int   `json:"revision,omitempty"`
	Architecture string `json:"architecture,omitempty"`
	Base         Base   `json:"base"`
}

// Resolved is a release in Charmhub.
type Resolved struct {
	outcome
	// URL is the charm's key in a model. Its form differs between releases of Juju.
	URL    string `json:"url"`
	Origin Origin `json:"charm-origin"`
	// Juju 3.1 gives Series in place of Bases.
	Bases  []Base   `json:"supported-bases"`
	Series []string `json:"supported-series"`
}

// ResolveCharm has the controller look a charm or bundle up in Charmhub.
func (c Client) ResolveCharm(ctx context.Context, name string, origin Origin) (Resolved, error) {
	type query struct {
		Reference string `json:"reference"`
		Origin    Origin `json:"charm-origin"`
	}
	return one[Resolved](ctx, c, "Charms.ResolveCharms", list("resolve", query{"ch:" + name, origin}))
}

// AddCharm adds a charm from Charmhub to the model.
func (c Client) AddCharm(ctx context.Context, url string, origin Origin, force bool) error {
	const call = "Charms.AddCharm"
	args := struct {
		URL    string `json:"url"`
		Origin Origin `json:"charm-origin"`
		Force  bool   `json:"force"`
	}{url, origin, force}
	var reply outcome
	if err := c.call(ctx, call, args, &reply); err != nil {
		return err
	}
	return reply.errorIn(call)
}

type charmAndOrigin struct {
	URL    string `json:"charm-url"`
	Origin Origin `json:"charm-origin"`
}

// Download says where an archive is.
type Download struct {
	URL string `json:"url"`
	// Origin has the archive's SHA-256 as its Hash.
	Origin Origin `json:"charm-origin"`
}

// DownloadInfo locates the archive of a release.
func (c Client) DownloadInfo(ctx context.Context, release Resolved) (Download, error) {
	results, err := each[Download](ctx, c, "Charms.GetDownloadInfos", list("entities", charmAndOrigin{release.URL, release.Origin}), 1)
	if err != nil {
		return Download{}, err
	}
	return results[0], nil
}
