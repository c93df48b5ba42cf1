package value

import "strings"

// OfferURL locates an offer. Only Model and Offer are always set.
type OfferURL struct{ Controller, User, Model, Offer, Endpoint string }

var plainWordPattern = whole(`[a-zA-Z0-9]+`)

// ParseOfferURL reads [CONTROLLER:][USER/]MODEL.OFFER[:ENDPOINT].
func ParseOfferURL(s string) (OfferURL, error) {
	var u OfferURL
	rest := s
	// Juju takes what follows a lone colon for an endpoint only if it is a plain word.
	if before, after, ok := strings.Cut(s, ":"); ok && !plainWordPattern.MatchString(after) {
		u.Controller, rest = before, after
	}
	rest, u.Endpoint, _ = strings.Cut(strings.TrimPrefix(rest, "/"), ":")
	if user, after, ok := strings.Cut(rest, "/"); ok {
		u.User, rest = user, after
	}
	u.Model, u.Offer, _ = strings.Cut(rest, ".")
	if strings.HasPrefix(s, ":") || u.User != "" && !IsUser(u.User) || !IsModelName(u.Model) || !IsName(u.Offer) {
		return OfferURL{}, notValid("offer URL", s)
	}
	return u, nil
}

// String prints the parts that are set.
func (u OfferURL) String() string {
	text := u.Model + "." + u.Offer
	if u.User != "" {
		text = u.User + "/" + text
	}
	if u.Controller != "" {
		text = u.Controller + ":" + text
	}
	if u.Endpoint != "" {
		text += ":" + u.Endpoint
	}
	return text
}
