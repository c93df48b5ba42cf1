// Package applications has the options of a request for Microsoft Graph's applications.
package applications

type ApplicationsRequestBuilderGetRequestConfiguration struct {
	QueryParameters *ApplicationsRequestBuilderGetQueryParameters
}

type ApplicationsRequestBuilderGetQueryParameters struct{ Filter *string }
