package deployer

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/git"
)

// Checkout is a service's branch, and the place that a fetch clones it to.
type Checkout struct {
	At     diag.Pos
	Source git.Source
	// Path is absolute.
	Path string
}

var (
	// hostPart matches a URL up to its path. An "@" in there belongs to a user, and not to a revision.
	hostPart     = regexp.MustCompile(`^([\w+]+://[^/]*|[^/:]+:)`)
	bazaarURL    = regexp.MustCompile(`^(lp:|bzr(\+\w+)?:|\w+://(bazaar|code)\.launchpad\.net/)`)
	gerritChange = regexp.MustCompile(`^(\d+)/\d+$`)
)

// parseBranch reads URL, URL;BRANCH, URL@REVISION or URL#changeref=CHANGE/PATCHSET.
// The fault is empty if git can clone it.
func parseBranch(n *yamltree.Node) (git.Source, diag.BranchFault) {
	written := strings.TrimSpace(text(n))
	host := hostPart.FindString(written)
	rest, change, hasChange := strings.Cut(written[len(host):], "#changeref=")
	var s git.Source
	if at := strings.LastIndex(rest, "@"); at >= 0 && (host != "" || !isDir(n.Origin, rest)) {
		rest, s.Revision = rest[:at], rest[at+1:]
	}
	rest, branch, _ := strings.Cut(rest, ";")
	s.URL = host + rest
	number := gerritChange.FindStringSubmatch(change)
	switch {
	case bazaarURL.MatchString(s.URL) || isDir(n.Origin, filepath.Join(strings.TrimPrefix(s.URL, "file:"), ".bzr")):
		return s, diag.BazaarBranch
	case hasChange && (number == nil || s.Revision != ""):
		return s, diag.BadBranchRevision
	case hasChange:
		// Gerrit files a change under the last two digits of its number.
		padded := "0" + number[1]
		s.Ref = fmt.Sprintf("refs/changes/%s/%s", padded[len(padded)-2:], change)
	case s.Revision == "" || s.Revision == "HEAD":
		s.Branch, s.Revision = branch, ""
	}
	if host == "" && s.URL != "" && !strings.HasPrefix(s.URL, "-") {
		// If that is no path, the URL is empty and so not safe.
		s.URL, _ = n.Origin.Path(s.URL)
	}
	switch {
	case !s.HasSafeURL():
		return s, diag.BadBranchURL
	case !s.HasSafeNames() || strings.HasSuffix(written, "@") || strings.HasSuffix(written, ";"):
		return s, diag.BadBranchRevision
	}
	return s, ""
}

func isDir(origin yamltree.Origin, name string) bool {
	path, err := origin.Path(name)
	if err != nil {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// findInFolder is findCheckout for the folder of a fetch. It plans the clone of a branch, if git can make one.
func (t *translator) findInFolder(service, series, name string, branch *yamltree.Node) (path string, found bool, err error) {
	if path, found, err = findIn(t.opts.FetchInto, series, name); err != nil {
		return path, false, err
	}
	var source git.Source
	var fault diag.BranchFault
	if !branch.IsEmpty() {
		source, fault = parseBranch(branch)
	}
	if inSeries := filepath.Join(t.opts.FetchInto, series, name); source.URL == path || t.clones[inSeries].Path != "" {
		// The repository itself is no checkout of one of its revisions.
		path = inSeries
	}
	earlier, planned := t.clones[path]
	switch {
	case branch.IsEmpty():
	case planned && earlier.Source != source:
		t.problems.Error(branch.At, diag.BranchesShareCheckout{Service: service, Path: path, OtherAt: earlier.At})
	case !planned && fault == "":
		t.clones[path], planned = Checkout{At: branch.At, Source: source, Path: path}, true
	}
	return path, found || planned, nil
}
