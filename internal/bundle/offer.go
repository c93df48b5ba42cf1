package bundle

import (
	"errors"
	"net"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/permission"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

func (d *decoder) exposures(n *yamltree.Node) map[string]Exposure {
	var exposures map[string]Exposure
	for _, entry := range d.entries(n, "exposed-endpoints") {
		f := d.fields(entry.Value, exposureKeys)
		reported := len(d.problems)
		exposure := Exposure{
			At:     entry.SetAt(),
			Spaces: parseList(d, f["expose-to-spaces"], "space", validated(names.IsValidSpace)),
			CIDRs:  parseList(d, f["expose-to-cidrs"], "CIDR", parseCIDR),
		}
		if len(exposure.Spaces)+len(exposure.CIDRs) > 0 {
			put(&exposures, entry.Key, exposure)
		} else if len(d.problems) == reported {
			// Juju would open the endpoint to everyone, so that must be asked for.
			d.problems.Errorf(entry.At, "exposed endpoint %.80q names no spaces and no CIDRs", entry.Key).
				Hintf(`to open it to everyone, write "expose-to-cidrs: [0.0.0.0/0, '::/0']"`)
		}
	}
	return exposures
}

func parseCIDR(text string) (string, error) {
	if _, _, err := net.ParseCIDR(text); err != nil {
		return "", errors.New("a CIDR is an address and a prefix length, such as 10.0.0.0/24")
	}
	return text, nil
}

func (d *decoder) offers(n *yamltree.Node) map[string]*Offer {
	var offers map[string]*Offer
	for _, entry := range d.entries(n, "offers") {
		f := d.fields(entry.Value, offerKeys)
		offer := &Offer{
			Name:      entry.Key,
			At:        f["endpoints"].SetAt(entry.At),
			Endpoints: parseList(d, f["endpoints"], "endpoint", validated(names.IsValidEndpoint)),
			ACL:       d.acl(f["acl"]),
		}
		switch {
		case !names.IsValidApplication(offer.Name):
			d.problems.Errorf(entry.At, "offer name %.80q is not valid", offer.Name).Hintf(nameRule)
		case f["endpoints"].IsEmpty():
			d.problems.Errorf(entry.At, "offer %.80q has no endpoints", offer.Name).
				Hintf("list them, even in an overlay: it replaces an offer whole")
		case len(offer.Endpoints) > 0:
			put(&offers, offer.Name, offer)
		}
	}
	return offers
}

func (d *decoder) acl(n *yamltree.Node) map[string]Field[string] {
	var acl map[string]Field[string]
	for _, entry := range d.entries(n, "acl") {
		access := entry.Value.Text
		switch {
		case !names.IsValidUser(entry.Key):
			d.problems.Errorf(entry.At, "user name %.80q is not valid", entry.Key)
		case permission.ValidateOfferAccess(permission.Access(access)) != nil:
			d.problems.Errorf(entry.At, "access level %.80q is not valid for an offer", access).Hintf("choose from read, consume, admin")
		default:
			put(&acl, entry.Key, Stated(access, entry.SetAt()))
		}
	}
	return acl
}

// checkOfferNames reports and drops repeated names, since an offer's name is
// unique in a model.
func (d *decoder) checkOfferNames() {
	owners := map[string]string{}
	for _, app := range natural.All(d.bundle.Applications) {
		for name, offer := range natural.All(app.Offers) {
			if owner, taken := owners[name]; taken {
				d.problems.Errorf(offer.At, "applications %q and %q both have an offer named %q", owner, app.Name, name).
					Hintf("rename one of the offers")
				delete(app.Offers, name)
			} else {
				owners[name] = app.Name
			}
		}
	}
}

func (d *decoder) decodeSaas() {
	for name, s := range natural.All(d.draft.saas) {
		if app, taken := d.draft.applications[name]; taken {
			d.problems.Errorf(s.at, "saas %.80q has the name of the application at %s", name, app.at).Hintf("rename one of them")
			continue
		}
		if saas := d.saas(name, s); saas != nil {
			d.bundle.Saas[name] = saas
		} else {
			d.omitted[name] = true
		}
	}
}

// saas returns nil for a saas that is faulty or skipped.
func (d *decoder) saas(name string, s *section) *Saas {
	n := s.fields["url"]
	url := parseField(d, n, "offer URL", parseOfferURL)
	missing := n.IsEmpty() && !s.malformed
	switch {
	case missing && strings.HasPrefix(name, "remote-"):
		d.problems.Notef(s.at, "saas %.80q is skipped, with its relations: it is an export's record of another model that consumes an offer", name)
	case missing:
		d.problems.Errorf(s.at, "saas %.80q has no url", name).Hintf(`add one such as "admin/model.offer"`)
	case !names.IsValidApplication(name):
		d.problems.Errorf(s.at, "saas name %.80q is not valid", name).Hintf(nameRule)
	case url.Stated:
		return &Saas{Name: name, At: n.SetAt(s.at), URL: url.Value}
	}
	return nil
}

func parseOfferURL(text string) (string, error) {
	if !charm.IsValidOfferURL(text) {
		return "", errors.New("the form is [CONTROLLER:][USER/]MODEL.OFFER")
	}
	return text, nil
}
