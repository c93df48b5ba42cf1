package deployer_test

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/git"
	"github.com/juju-bundler/juju-bundler/internal/load"
)

// fetchBranch reads a service's branch as a fetch does.
func fetchBranch(t *testing.T, branch string) (git.Source, diag.BranchFault) {
	t.Helper()
	_, quirks, problems := scenario{
		text:  "t: {services: {a: {branch: " + strconv.Quote(branch) + "}}}",
		files: map[string]string{"old/.bzr/README": "", "me@home/a/README": ""},
		opts:  load.Options{FetchInto: t.TempDir()},
	}.loadWithQuirks(t)
	for _, p := range problems {
		if missing, ok := p.Reason.(diag.MissingCheckout); ok {
			return git.Source{}, missing.Fault
		}
	}
	source := quirks.Checkouts["a"].Source
	here, _ := filepath.Abs(".")
	source.URL = strings.Replace(source.URL, here, "/here", 1)
	return source, ""
}

func TestEachFormOfBranchIsRead(t *testing.T) {
	for branch, want := range map[string]git.Source{
		"https://example.com/a":                    {URL: "https://example.com/a"},
		" git://example.com/a.git@v1.2 ":           {URL: "git://example.com/a.git", Revision: "v1.2"},
		"https://example.com/a;stable/16.07":       {URL: "https://example.com/a", Branch: "stable/16.07"},
		"https://example.com/a;stable@0a1b2c3":     {URL: "https://example.com/a", Revision: "0a1b2c3"},
		"https://me:p@ss@example.com/a@release/1":  {URL: "https://me:p@ss@example.com/a", Revision: "release/1"},
		"https://example.com/a#changeref=293694/4": {URL: "https://example.com/a", Ref: "refs/changes/94/293694/4"},
		"https://example.com/a#changeref=7/1":      {URL: "https://example.com/a", Ref: "refs/changes/07/7/1"},
		"https://example.com/a@HEAD":               {URL: "https://example.com/a"},
		"git@example.com:team/a.git":               {URL: "git@example.com:team/a.git"},
		"git@example.com:/srv/a.git@v1":            {URL: "git@example.com:/srv/a.git", Revision: "v1"},
		"git+ssh://me@example.com:2222/~me/a;next": {URL: "git+ssh://me@example.com:2222/~me/a", Branch: "next"},
		"me@home/a":    {URL: "/here/me@home/a"},
		"me@home/a@v1": {URL: "/here/me@home/a", Revision: "v1"},
	} {
		if got, fault := fetchBranch(t, branch); got != want || fault != "" {
			t.Errorf("%q is %+v, with fault %q; want %+v", branch, got, fault, want)
		}
	}
}

func TestBranchesThatGitCannotBeGivenAreRefused(t *testing.T) {
	for want, branches := range map[diag.BranchFault][]string{
		diag.BazaarBranch: {"lp:charms/trusty/a", "lp:~me/a@42", "bzr+ssh://example.com/a", "old", "file:old"},
		diag.BadBranchURL: {"-uevil", "--config=a:b", "ext::evil", "fd::3", "evil://a", "ssh://-oProxyCommand=evil/a", "host:-evil", "@v1"},
		diag.BadBranchRevision: {
			"a@-f", "a;--orphan", "./a@v1:refs/heads/main", "a@", "a;", "a@v 1", "a#changeref=12", "a@v1#changeref=12/1",
		},
	} {
		for _, branch := range branches {
			if _, got := fetchBranch(t, branch); got != want {
				t.Errorf("%q has fault %q, want %q", branch, got, want)
			}
		}
	}
}
