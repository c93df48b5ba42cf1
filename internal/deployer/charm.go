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
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// defaultSeries is the directory in which juju-deployer kept the charms of a
// target with no series. It never decides a base.
const defaultSeries = "precise"

// repositoryCharm matches NAME and local:[SERIES/]NAME.
var repositoryCharm = regexp.MustCompile(`^(?:(local:)(?:([a-z][a-z0-9]*)/)?)?([a-z][a-z0-9_-]*)$`)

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
	path, found, err := t.findCheckout(cmp.Or(series, text(f["series"]), text(t.series), defaultSeries), name)
	switch {
	case err != nil:
		if t.markReported(err.Error()) {
			t.problems.Errorf(f["charm"].At, "cannot look for a checkout of charm %.80q: %v", name, err).Hintf("check JUJU_REPOSITORY")
		}
		t.rejected[service.Text] = true
	case found:
		f["charm"] = f["charm"].WithText(path)
		t.useCheckout(path, f)
	case local || !f["branch"].IsEmpty() || !f["build"].IsEmpty():
		t.reportNoCheckout(service.Text, name, path, f)
	default:
		t.fromCharmhub = append(t.fromCharmhub, f["charm"])
	}
}

func inStore(charm *yamltree.Node) bool {
	return strings.HasPrefix(text(charm), "cs:") || strings.HasPrefix(text(charm), "ch:")
}

// findCheckout returns the absolute path of a charm in the repository, or where it
// should be. A repository that cannot be searched is an error. Otherwise
// Charmhub's charm could be deployed in place of the operator's own.
func (t *translator) findCheckout(series, name string) (path string, found bool, err error) {
	root, err := filepath.Abs(t.opts.Repository)
	if err != nil {
		return "", false, err
	}
	if _, err := os.Stat(root); err != nil {
		return "", false, err
	}
	path = filepath.Join(root, series, name)
	found, err = exists(path)
	if found || err != nil {
		return path, found, err
	}
	// Outside a series' directory, only metadata shows that it is a charm.
	flat := filepath.Join(root, name)
	found, err = exists(filepath.Join(flat, "metadata.yaml"))
	if found {
		return flat, true, nil
	}
	return path, false, err
}

func exists(path string) (bool, error) {
	_, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return false, nil
	}
	return err == nil, err
}

func (t *translator) useCheckout(path string, f fields) {
	if branch := f["branch"]; !branch.IsEmpty() {
		t.noteOnce(branch.At, "each checkout is used as it is: no branch is fetched, updated or compared with it")
	}
	if build := f["build"]; !build.IsEmpty() {
		t.problems.Warnf(build.At, "the build command is not run").Hintf("build the charm in %s before deploying", path)
	}
}

// ignoreSource reports a branch or a build of a charm that is not looked for in
// the repository.
func (t *translator) ignoreSource(f fields) {
	for _, key := range []string{"branch", "build"} {
		if !f[key].IsEmpty() {
			t.problems.Warnf(f[key].At, "%s is ignored, since the charm is %.200q", key, text(f["charm"])).Hintf("remove it")
		}
	}
}

// reportNoCheckout quotes neither a branch nor a command, which may hold a
// password.
func (t *translator) reportNoCheckout(service, name, path string, f fields) {
	at, cause, remedy := f["charm"].At, "a local charm", "put it"
	if branch := f["branch"]; !branch.IsEmpty() {
		at, cause, remedy = branch.At, "a branch, which Bundler does not fetch", "check it out"
	} else if build := f["build"]; !build.IsEmpty() {
		at, cause, remedy = build.At, "a build command, which Bundler does not run", "put the built charm"
	}
	t.problems.Errorf(at, "service %.80q has no checkout, and names %s", service, cause).
		Hintf(`%s at %s, set JUJU_REPOSITORY, or write "charm: ch:%s" for Charmhub`, remedy, path, name)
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
	t.problems.Notef(t.fromCharmhub[0].At, "charms with no checkout under %s come from Charmhub: %s",
		cmp.Or(t.opts.Repository, "the working directory"), english.Join(natural.Sorted(names)))
}
