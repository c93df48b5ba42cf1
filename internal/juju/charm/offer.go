package charm

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// OfferURL names an offer in some model.
type OfferURL struct {
	// Source is the controller. It and User may be empty.
	Source    string
	User      string
	ModelName string
	// ApplicationName is the offer's name, with :ENDPOINT if the URL has that.
	ApplicationName string
}

var (
	errOfferForm = errors.New("the form is [CONTROLLER:][USER/]MODEL.OFFER")
	// plainEndpoint is all that Juju takes for an endpoint after a URL's only colon.
	plainEndpoint = regexp.MustCompile(`^[a-zA-Z0-9]+$`)
)

// IsValidOfferURL reports whether ParseOfferURL can read text.
func IsValidOfferURL(text string) bool {
	_, err := parseOfferURL(text)
	return err == nil
}

// ParseOfferURL reads [CONTROLLER:][USER/]MODEL.OFFER[:ENDPOINT]. Like Juju, it
// checks neither the controller nor the endpoint.
func ParseOfferURL(text string) (*OfferURL, error) {
	url, err := parseOfferURL(text)
	if err != nil {
		return nil, fmt.Errorf("cannot read offer URL %.200q: %w", text, err)
	}
	return url, nil
}

func parseOfferURL(text string) (*OfferURL, error) {
	if strings.HasPrefix(text, ":") {
		return nil, errOfferForm
	}
	source, path := cutController(text)
	url := &OfferURL{Source: source}
	path = strings.TrimPrefix(path, "/")
	// The user comes off before the model, because a user's name may hold dots.
	if user, rest, found := strings.Cut(path, "/"); found {
		if !names.IsValidUser(user) {
			return nil, fmt.Errorf("%.80q is not a user's name", user)
		}
		url.User, path = user, rest
	}
	url.ModelName, url.ApplicationName, _ = strings.Cut(path, ".")
	offer, _, _ := strings.Cut(url.ApplicationName, ":")
	switch {
	case url.ModelName == "" || offer == "":
		return nil, errOfferForm
	case !names.IsValidModelName(url.ModelName):
		return nil, fmt.Errorf("%.80q is not a model's name", url.ModelName)
	case !names.IsValidApplication(offer):
		return nil, fmt.Errorf("%.80q is not an offer's name", offer)
	}
	return url, nil
}

func cutController(text string) (controller, path string) {
	before, after, _ := strings.Cut(text, ":")
	colons := strings.Count(text, ":")
	if colons == 2 || (colons == 1 && !plainEndpoint.MatchString(after)) {
		return before, after
	}
	return "", text
}

// AsLocal returns the URL as the controller that has the offer knows it.
func (u *OfferURL) AsLocal() *OfferURL {
	local := *u
	local.Source = ""
	return &local
}

func (u *OfferURL) String() string {
	text := u.ModelName + "." + u.ApplicationName
	if u.User != "" {
		text = u.User + "/" + text
	}
	if u.Source != "" {
		text = u.Source + ":" + text
	}
	return text
}
