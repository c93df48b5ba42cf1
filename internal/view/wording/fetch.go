package wording

import (
	"cmp"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func fetch(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.StatedBaseKept:
		return messagef("%s is not used for %s: the bundle gives another base, or the charm lacks this one", r.Base.DisplayString(), english.Join(r.Applications)).
			hintf(`to replace every base, as deploy does, put "base" in a site file`)
	case diag.ResourceNotInChannel:
		return messagef("%s: resource %s is not fetched, since channel %s has none", r.Application, r.Resource, r.Channel).
			hintf("if the charm needs it, give its revision in the bundle")
	case diag.FileNotFetched:
		return messagef("cannot fetch %s: %s", r.Name, r.Cause)
	case diag.DownloadsUnanswered:
		return messagef("Charmhub did not answer, so Bundler cannot download %s", english.Count(r.Files, "file")).
			hintf("try again later, or check https_proxy; the request failed with: %s", r.Cause)
	case diag.FileInTheWay:
		return messagef("%s is not what a fetch would write there, and is left as it is", r.Path).
			hintf("move or delete it, or give another --out")
	case diag.LocalFilesNotFetched:
		return messagef("the local files of %s are not copied, so take them along with the bundle", english.Join(r.Applications))
	case diag.OverlayLostApplications:
		return messagef("the overlay no longer covers %s", english.Join(r.Applications)).
			hintf("fetch again without --only or --except; another bundle needs a folder of its own")
	case diag.FetchOutdated:
		return messagef("%s: the bundle sets %s to %s, but %s was fetched for %s", r.Application, bundleValueName(r.Value), r.Stated, r.Overlay, r.Fetched).
			hintf("fetch the bundle again")
	case diag.ResourceNotFetched:
		return messagef("%s: %s lacks Charmhub's resource %s, since the bundle named %s when it was fetched", r.Application, r.Overlay, r.Resource, r.Source).
			hintf("fetch the bundle again, or give the overlay that names it")
	case diag.GitMissing:
		return messagef("cannot clone a branch, since the git program is not on the PATH").
			hintf("install git; a snap cannot run it, so there use a juju-bundler from outside any snap")
	case diag.CheckoutFailed:
		return messagef("cannot check out %s: %s", r.Path, r.Cause)
	case diag.CheckoutNotFromGit:
		return messagef("%s is not a git clone, and is used as it is", r.Path).hintf("move it away to have the branch cloned")
	case diag.CheckoutOfAnotherRepository:
		return messagef("%s was cloned from another repository, and is left as it is", r.Path).
			hintf(`move it away, or change its origin with "git remote set-url"`)
	case diag.CheckoutHasChanges:
		if r.StopsUpdate {
			return messagef("%s has local changes, and is not moved", r.Path).hintf("push, stash or discard them")
		}
		return messagef("%s has local changes, which a deploy will use", r.Path)
	case diag.SubmodulesNotFetched:
		return messagef("%s has submodules, which are not fetched", r.Path).hintf(`if the charm needs them, run "git submodule update --init" there`)
	case diag.CheckoutElsewhere:
		return messagef("%s is not at %s", r.Path, cmp.Or(r.Wanted, "the head of the default branch")).hintf("--update moves it")
	}
	return text{}
}
