package bundle

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
)

// storeURL matches [ch:|cs:][~owner/][[architecture/]series/]name[-revision].
var storeURL = regexp.MustCompile(`^(ch:|cs:)?(?:~([^/]+)/)?(?:(?:([a-z0-9]+)/)?([a-z0-9]+)/)?([^/]+?)(?:-(\d+))?$`)

// uploadedURL matches local:[[architecture/]series/]name-revision.
var uploadedURL = regexp.MustCompile(`^local:(?:[a-z0-9]+/){0,2}[a-z][a-z0-9-]*-\d+$`)

// Portable returns the charm as it is named on any host. Only the end of a path is left.
func (c Charm) Portable() Charm {
	if c.Path != "" {
		return Charm{Path: "./" + filepath.Base(c.Path)}
	}
	return Charm{Name: c.Name, Uploaded: c.Uploaded}
}

// String returns the charm as a bundle names it.
func (c Charm) String() string {
	return cmp.Or(c.Path, c.Uploaded, c.Name)
}

// decodeCharm sets an application's charm, and reports whether it has one.
func (d *decoder) decodeCharm(app *Application, f fields) bool {
	n := f["charm"]
	if !n.IsEmpty() && !d.checkKind(n, yamltree.Scalar, diag.BundleValue{Field: "charm"}) {
		return false
	}
	text := strings.TrimSpace(d.text(n, "charm"))
	if text == "" {
		d.problems.Error(app.At, diag.ApplicationWithoutCharm{Application: diag.Excerpt(app.Name)})
		return false
	}
	app.Charm.At = n.At
	if isLocalCharm(text) {
		return d.decodeLocalCharm(app, text, n.Origin)
	}
	if !d.decodeStoreCharm(app, text) {
		return false
	}
	if app.Revision.Stated && f["channel"].IsEmpty() {
		d.problems.Error(app.Revision.At, diag.RevisionWithoutChannel{Application: diag.Excerpt(app.Name)})
		app.Revision = Field[int]{}
	}
	return true
}

func isLocalCharm(text string) bool {
	return strings.HasPrefix(text, "local:") || strings.HasPrefix(text, ".") ||
		filepath.IsAbs(text) || strings.HasSuffix(text, ".charm")
}

// decodeLocalCharm reads a path, or the URL of a charm that has been uploaded.
// "local:db-0" could be either, so it is a path if there is such a file.
func (d *decoder) decodeLocalCharm(app *Application, text string, origin yamltree.Origin) bool {
	path, err := origin.Path(strings.TrimPrefix(text, "local:"))
	if uploadedURL.MatchString(text) && !origin.Downloaded && (err != nil || !exists(path)) {
		app.Charm.Uploaded = text
		return true
	}
	if err != nil {
		d.problems.Error(app.Charm.At, diag.UnusableCharmPath{Charm: diag.LongExcerpt(text), Cause: err.Error()})
		return false
	}
	app.Charm.Path = path
	return true
}

func (d *decoder) decodeStoreCharm(app *Application, text string) bool {
	at, shown := app.Charm.At, diag.LongExcerpt(text)
	parts := storeURL.FindStringSubmatch(text)
	// With no scheme, "charms/db" is far more likely a path than a series.
	if parts == nil || !charm.IsValidName(parts[5]) || (parts[1] == "" && strings.Contains(text, "/")) {
		d.problems.Error(at, diag.MalformedCharmURL{Charm: shown})
		return false
	}
	old, owner, arch, series, name, revision := parts[1] == "cs:", parts[2], parts[3], parts[4], parts[5], parts[6]
	switch {
	case owner != "":
		d.problems.Error(at, diag.CharmURLHasOwner{Charm: shown, Owner: owner, Name: name})
		return false
	case revision != "" && old:
		d.problems.Error(at, diag.CharmURLHasStoreRevision{Charm: shown, Name: name})
		return false
	case revision != "":
		d.problems.Error(at, diag.CharmURLHasRevision{Charm: shown, Name: name, Revision: revision})
		return false
	case old:
		d.reportOnce(diag.Note, at, diag.CharmStoreReadAsCharmhub{})
	}
	app.Charm.Name = name
	d.applyPlatform(app, arch, series)
	return true
}

// applyPlatform carries the architecture and series of a charm's URL over to
// the application.
func (d *decoder) applyPlatform(app *Application, arch, series string) {
	scalar := func(text string) *yamltree.Node {
		return &yamltree.Node{Kind: yamltree.Scalar, At: app.Charm.At, Text: text}
	}
	if own := d.base(nil, scalar(series)); !app.Base.Stated {
		app.Base, app.Charm.StatesBase = own, own.Stated
	} else if own.Stated && !own.Value.IsCompatible(app.Base.Value) {
		d.problems.Error(own.At, diag.CharmURLContradictsBase{Series: series, Base: app.Base.Value.DisplayString()})
	}
	if arch != "" && !app.Constraints.Value.HasArch() {
		own := d.constraints(scalar("arch=" + arch))
		app.Constraints = app.Constraints.Or(own)
		app.Constraints.Value.Arch, app.Charm.StatesArch = own.Value.Arch, true
	}
}
