package wording

import (
	"fmt"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

func charmhub(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.CharmUnavailable:
		return messagef("%s: %s", r.Application, r.Cause)
	case diag.CharmhubUnanswered:
		return charmhubUnanswered(r)
	case diag.RevisionCheckFailed:
		return revisionCheckFailed(r.Application, r.Cause)
	case diag.ChannelHeadLacksBase:
		return revisionCheckFailed(r.Head.Application, basesOfCharm(r.Head))
	case diag.CharmLacksBase:
		return charmLacksBase(r)
	case diag.CharmLacksArch:
		return charmLacksArch(r)
	case diag.RetiredBase:
		return messagef("Juju 3 does not support %s, so machines that run it may never start", r.Base.DisplayString()).
			hintf("choose ubuntu@%s or later", r.Oldest)
	case diag.CharmSwitchRefused:
		return charmSwitchRefused(r)
	case diag.CharmDowngradeRefused:
		return charmDowngradeRefused(r)
	case diag.CopyOfOtherRevision:
		return messagef("%s: the bundle states revision %d, but the charm is %s", r.Application, r.Stated, r.Path).
			hintf("fetch the bundle again, or correct the revision")
	case diag.SwitchWouldUpgrade:
		return messagef("%s: it runs revision %d, and the switch would also upgrade it to %d", r.Application, r.From, r.To).
			hintf("pin revision %d, or add --refresh", r.From)
	case diag.TrackChangeRefused:
		return messagef("%s: its charm was fetched from track %s, but the bundle says %s", r.Application, r.From, r.To).
			hintf("add --change-channel or --refresh to change the track")
	case diag.CopyWouldReplaceUpload:
		return messagef("%s: resource %s was uploaded, and the switch would replace it with Charmhub's", r.Application, r.Resource).
			hintf("to keep it, name your file or image in the bundle and fetch again; --force replaces it")
	case diag.UploadOutlastsSwitch:
		return messagef("%s keeps its uploaded resource %s", r.Application, r.Resource).hintf("to take Charmhub's, state its revision")
	case diag.ChannelChangeRefused:
		return messagef("%s: its channel is %s, but the bundle says %s", r.Application, r.From, r.To).
			hintf("add --change-channel or --refresh to change the channel")
	case diag.UploadedCharmNotRunning:
		return uploadedCharmNotRunning(r)
	case diag.UnknownCharmResource:
		return messagef("%s: charm %s has no resource %q", r.Application, r.Charm, r.Resource.Name).suggest(r.Resource.Alternatives)
	case diag.UnusableCharmResource:
		return messagef("%s: cannot use resource %s: %s", r.Application, r.Resource, r.Cause)
	}
	return text{}
}

func charmhubUnanswered(r diag.CharmhubUnanswered) text {
	applications := english.Join(r.Applications)
	if len(r.Applications) > 3 {
		applications = english.Count(len(r.Applications), "application")
	}
	if r.HaveCharms {
		return messagef("Charmhub did not answer, so there may be newer revisions for %s", applications).
			hintf("the controller said: %s", r.Cause)
	}
	failed := messagef("Charmhub did not answer, so Bundler cannot look up the charm of %s", applications)
	if r.Direct {
		return failed.hintf("try again later, or check --charmhub-url and https_proxy; the request failed with: %s", r.Cause)
	}
	return failed.hintf("try again later; the controller said: %s", r.Cause)
}

func revisionCheckFailed(application, why string) text {
	return messagef("%s: cannot look for a newer revision: %s", application, why)
}

func basesOfCharm(r diag.CharmLacksBase) string {
	labels := make([]string, len(r.Supported))
	for i, b := range r.Supported {
		labels[i] = b.DisplayString()
	}
	return fmt.Sprintf("charm %s is not built for %s, only for %s", r.Charm, r.Base.DisplayString(), english.Join(natural.Sorted(labels)))
}

func charmLacksBase(r diag.CharmLacksBase) text {
	lacks := messagef("%s: %s", r.Application, basesOfCharm(r))
	if r.IsCopy {
		return lacks.hintf("fetch it again with --base %s", r.Base.DisplayString())
	}
	return lacks.hintf("choose another base or channel; deploy --force takes it anyway")
}

func charmDowngradeRefused(r diag.CharmDowngradeRefused) text {
	to := strconv.Itoa(r.To)
	if channel := r.Channel.String(); channel != "" {
		to += " in " + channel
	}
	return messagef("%s: it runs revision %d, and the bundle would downgrade it to %s", r.Application, r.From, to).
		hintf("--allow-downgrade permits that")
}

func charmLacksArch(r diag.CharmLacksArch) text {
	supported := english.Join(r.Supported)
	if r.Path != "" {
		lacks := messagef("%s: charm %s is built for %s, not %s", r.Application, r.Path, supported, r.Arch)
		if r.IsCopy {
			return lacks.hintf("fetch it again with --arch %s, or set the model's arch constraint", r.Arch)
		}
		return lacks.hintf("--force deploys it anyway")
	}
	return messagef("%s: revision %d of charm %s is built for %s, not %s", r.Application, r.Revision, r.Charm, supported, r.Arch).
		hintf("each architecture has its own revisions: juju info %s --arch %s; deploy --force takes it anyway", r.Charm, r.Arch)
}

func charmSwitchRefused(r diag.CharmSwitchRefused) text {
	other := r.Charm
	if r.Local {
		other = "the local charm " + r.Charm
	}
	return messagef("%s: it runs %s, and the bundle names another charm, %s", r.Application, r.URL, other).hintf("--switch %s permits that", r.Application)
}

func uploadedCharmNotRunning(r diag.UploadedCharmNotRunning) text {
	found := "this model has no such application"
	if r.Running != "" {
		found = "it runs " + r.Running
	}
	return messagef("%s: %s is a charm that was uploaded to the model which the bundle was exported from, and %s", r.Application, r.URL, found).
		hintf("name the charm's directory or file instead, as in: charm: ./%s.charm", r.Charm)
}
