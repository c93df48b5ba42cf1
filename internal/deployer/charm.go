package deployer

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// defaultSeries is the directory in which juju-deployer kept the charms of a
// target with no series. It never decides a base.
const defaultSeries = "precise"

// repositoryCharm matches NAME and local:[SERIES/]NAME.
var repositoryCharm = regexp.MustCompile(`^(?:(local:)(?:([a-z][a-z0-9]*)/)?)?([a-z][a-z0-9_-]*)$`)

// fetchedCharm is where a fetch has put a charm.
type fetchedCharm struct {
	path *yamltree.Node
	// asked is NAME for a charm from Charmhub, and ./NAME for a checkout.
	asked string
}

// translateCharm makes a service's charm a path or a name in the store.
func (t *translator) translateCharm(service *yamltree.Node, f fields) {
	if f["charm"].IsEmpty() {
		f["charm"] = service
	}
	if !f["charm_url"].IsEmpty() && !inStore(f["charm"]) {
		f["charm"] = f["charm_url"]
		t.ignoreSource(f)
		return
	}
	parts := repositoryCharm.FindStringSubmatch(text(f["charm"]))
	if parts == nil {
		t.ignoreSource(f)
		return
	}
	local, series, name := parts[1] != "", parts[2], parts[3]
	if series != "" && f["series"].IsEmpty() && f["base"].IsEmpty() {
		f["series"] = f["charm"].WithText(series)
	}
	if service.Origin.Downloaded {
		// A downloaded file may use no local charm, which bundle.Decode checks.
		t.ignoreSource(f)
		return
	}
	fetched := t.fetched[service.Text]
	if fetched.asked == "./"+name {
		f["charm"] = fetched.path
		return
	}
	path, found, err := t.findCheckout(service.Text, cmp.Or(series, text(f["series"]), text(t.series), defaultSeries), name, f["branch"])
	switch {
	case err != nil:
		if !t.unsearchable[path] {
			t.problems.Error(f["charm"].At, diag.CheckoutSearchFailed{Charm: name, Cause: err.Error()})
		}
		t.unsearchable[path] = true
		t.rejected[service.Text] = true
	case found:
		f["charm"] = f["charm"].WithText(path)
		t.useCheckout(service.Text, path, f)
	case local || !f["branch"].IsEmpty() || !f["build"].IsEmpty():
		t.reportNoCheckout(service.Text, name, path, f)
	case fetched.asked != name:
		t.fromCharmhub = append(t.fromCharmhub, f["charm"])
	}
}

func inStore(charm *yamltree.Node) bool {
	return strings.HasPrefix(text(charm), "cs:") || strings.HasPrefix(text(charm), "ch:")
}

// findCheckout returns the absolute path of a charm's checkout, or where it should be. A
// repository that cannot be searched is an error, and the path is then the one at fault.
// Otherwise Charmhub's charm could be deployed in place of the operator's own.
//
// For a fetch, its own folder comes first, and a branch that it is to clone counts as found.
func (t *translator) findCheckout(service, series, name string, branch *yamltree.Node) (path string, found bool, err error) {
	root, err := filepath.Abs(t.opts.Repository)
	if err != nil {
		return "", false, err
	}
	var inFolder string
	if t.opts.FetchInto != "" {
		if inFolder, found, err = t.findInFolder(service, series, name, branch); found || err != nil || root == t.opts.FetchInto {
			return inFolder, found, err
		}
	}
	if _, err := os.Stat(root); err != nil {
		return root, false, err
	}
	if path, found, err = findIn(root, series, name); !found && err == nil {
		path = cmp.Or(inFolder, path)
	}
	return path, found, err
}

func findIn(root, series, name string) (path string, found bool, err error) {
	path = filepath.Join(root, series, name)
	found, err = exists(path)
	if found || err != nil {
		return path, found, err
	}
	// Outside a series' directory, only metadata shows that it is a charm.
	flat := filepath.Join(root, name)
	found, err = exists(filepath.Join(flat, "metadata.yaml"))
	if found || err != nil {
		return flat, found, err
	}
	return path, false, nil
}

func exists(path string) (bool, error) {
	_, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return false, nil
	}
	return err == nil, err
}

func (t *translator) useCheckout(service, path string, f fields) {
	if checkout, planned := t.clones[path]; planned {
		t.quirks.Checkouts[service] = checkout
	} else if branch := f["branch"]; !branch.IsEmpty() {
		t.noteOnce(branch.At, diag.BranchNotFetched{})
	}
	if build := f["build"]; !build.IsEmpty() {
		t.problems.Warn(build.At, diag.BuildNotRun{Path: path})
	}
}

// ignoreSource reports a branch or a build of a charm that is not looked for in
// the repository.
func (t *translator) ignoreSource(f fields) {
	for _, key := range []string{"branch", "build"} {
		if !f[key].IsEmpty() {
			t.problems.Warn(f[key].At, diag.CharmSourceIgnored{Key: key, Charm: text(f["charm"])})
		}
	}
}

func (t *translator) reportNoCheckout(service, name, path string, f fields) {
	at, missing := f["charm"].At, diag.MissingCheckout{Service: service, Charm: name, Path: path, Source: diag.CheckoutLocal}
	if branch := f["branch"]; !branch.IsEmpty() {
		at, missing.Source = branch.At, diag.CheckoutBranch
		_, missing.Fault = parseBranch(branch)
		missing.Fetch = diag.FetchCommand{File: t.config.name, Target: t.opts.Target, Folder: t.opts.Repository, HasOverlays: len(t.config.overlayFiles) > 0}
	} else if build := f["build"]; !build.IsEmpty() {
		at, missing.Source = build.At, diag.CheckoutBuild
	}
	t.problems.Error(at, missing)
	t.rejected[service] = true
}

// noteCharmhub lists the bare names that come from Charmhub, since to
// juju-deployer a bare name always meant a checkout.
func (t *translator) noteCharmhub() {
	if len(t.fromCharmhub) == 0 {
		return
	}
	var names []string
	for _, n := range t.fromCharmhub {
		names = append(names, text(n))
	}
	t.problems.Note(t.fromCharmhub[0].At, diag.CharmsWithoutCheckout{Repository: t.opts.Repository, Charms: natural.Sorted(names)})
}
