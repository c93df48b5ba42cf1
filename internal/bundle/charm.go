package bundle

import (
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

// decodeCharm sets an application's charm, and reports whether it has one.
func (d *decoder) decodeCharm(app *Application, f fields) bool {
	n := f["charm"]
	if !n.IsEmpty() && !d.checkKind(n, yamltree.Scalar, "charm") {
		return false
	}
	text := strings.TrimSpace(d.text(n, "charm"))
	if text == "" {
		problem := d.problems.Errorf(app.At, "application %.80q has no charm", app.Name)
		problem.Hintf(`add a "charm" key, or check the name if this is an overlay`)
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
		d.problems.Errorf(app.Revision.At, "application %.80q has a revision but no channel", app.Name).
			Hintf("add the channel that later refreshes should follow")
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
		d.problems.Errorf(app.Charm.At, "cannot use local charm %.200q: %v", text, err)
		return false
	}
	app.Charm.Path = path
	return true
}

func (d *decoder) decodeStoreCharm(app *Application, text string) bool {
	at := app.Charm.At
	parts := storeURL.FindStringSubmatch(text)
	// With no scheme, "charms/db" is far more likely a path than a series.
	if parts == nil || !charm.IsValidName(parts[5]) || (parts[1] == "" && strings.Contains(text, "/")) {
		d.problems.Errorf(at, "charm %.200q is neither a Charmhub name nor a path", text).
			Hintf(`a name has lower-case letters, digits and hyphens, and a path starts with "./" or "/"`)
		return false
	}
	old, owner, arch, series, name, revision := parts[1] == "cs:", parts[2], parts[3], parts[4], parts[5], parts[6]
	switch {
	case owner != "":
		d.problems.Errorf(at, "charm %.200q names an owner in the old Charm Store, and %q on Charmhub may be another publisher's", text, name).
			Hintf("check the publisher with juju info, then write its Charmhub name: often %q or %q", owner+"-"+name, name)
		return false
	case revision != "" && old:
		d.problems.Errorf(at, "charm %.200q pins a revision of the old Charm Store, whose numbers may differ on Charmhub", text).
			Hintf(`write "charm: %s" with a channel, and a revision that you have checked`, name)
		return false
	case revision != "":
		d.problems.Errorf(at, "charm %.200q has a revision in its name", text).
			Hintf(`write "charm: %s" and "revision: %s", with a channel`, name, revision)
		return false
	case old:
		d.reportOnce(diag.Note, at, `each "cs:" charm is read as the Charmhub charm of that name`)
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
		app.Base = own
	} else if own.Stated && !own.Value.IsCompatible(app.Base.Value) {
		d.problems.Errorf(own.At, "the charm's URL says %q, but the base is %s", series, app.Base.Value.DisplayString()).
			Hintf("remove the series from the URL")
	}
	if arch != "" && !app.Constraints.Value.HasArch() {
		own := d.constraints(scalar("arch=" + arch))
		app.Constraints = app.Constraints.Or(own)
		app.Constraints.Value.Arch = own.Value.Arch
	}
}
