package bundle

import (
	"errors"
	"net"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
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
			Spaces: parseList(d, f["expose-to-spaces"], diag.SpaceField, validated(names.IsValidSpace)),
			CIDRs:  parseList(d, f["expose-to-cidrs"], diag.CIDRField, parseCIDR),
		}
		if len(exposure.Spaces)+len(exposure.CIDRs) > 0 {
			put(&exposures, entry.Key, exposure)
		} else if len(d.problems) == reported {
			// Juju would open the endpoint to everyone, so that must be asked for.
			d.problems.Error(entry.At, diag.EmptyExposure{Endpoint: diag.Excerpt(entry.Key)})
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
			Endpoints: parseList(d, f["endpoints"], diag.EndpointField, validated(names.IsValidEndpoint)),
			ACL:       d.acl(f["acl"]),
		}
		switch {
		case !names.IsValidApplication(offer.Name):
			d.problems.Error(entry.At, diag.InvalidSectionName{Section: diag.OfferSection, Name: diag.Excerpt(offer.Name)})
		case f["endpoints"].IsEmpty():
			d.problems.Error(entry.At, diag.OfferWithoutEndpoints{Offer: diag.Excerpt(offer.Name)})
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
			d.problems.Error(entry.At, diag.InvalidACLUser{User: diag.Excerpt(entry.Key)})
		case permission.ValidateOfferAccess(permission.Access(access)) != nil:
			d.problems.Error(entry.At, diag.InvalidACLAccess{Access: diag.Excerpt(access)})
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
				d.problems.Error(offer.At, diag.OfferNameRepeated{Offer: name, First: owner, Second: app.Name})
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
			d.problems.Error(s.at, diag.SaasNamedLikeApplication{Saas: diag.Excerpt(name), ApplicationAt: app.at})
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
	url := parseField(d, n, diag.OfferURLField, parseOfferURL)
	missing := n.IsEmpty() && !s.malformed
	switch {
	case missing && strings.HasPrefix(name, "remote-"):
		d.problems.Note(s.at, diag.ConsumerSaasSkipped{Saas: diag.Excerpt(name)})
	case missing:
		d.problems.Error(s.at, diag.SaasWithoutURL{Saas: diag.Excerpt(name)})
	case !names.IsValidApplication(name):
		d.problems.Error(s.at, diag.InvalidSectionName{Section: diag.SaasSection, Name: diag.Excerpt(name)})
	case url.Stated:
		return &Saas{At: n.SetAt(s.at), URL: url.Value}
	}
	return nil
}

func parseOfferURL(text string) (string, error) {
	if !charm.IsValidOfferURL(text) {
		return "", errors.New("the form is [CONTROLLER:][USER/]MODEL.OFFER")
	}
	return text, nil
}
