// Package msgraphsdkgo takes the place of Microsoft's Graph library, which is two
// fifths of all the source that Juju imports. Juju calls it only to create an Azure
// credential. This module declares just what Juju refers to, and every request fails.
package msgraphsdkgo

import (
	"context"
	"errors"

	"github.com/microsoftgraph/msgraph-sdk-go/models"
)

var errAbsent = errors.New("this build of Juju cannot create Azure credentials")

// GraphServiceClient also serves as the builder of every request.
type GraphServiceClient struct{}

type builder = *GraphServiceClient

func NewGraphServiceClient(any) *GraphServiceClient { return nil }

func NewGraphServiceClientWithCredentials(any, []string) (*GraphServiceClient, error) {
	return nil, errAbsent
}

func (b builder) AddPassword() builder                       { return b }
func (b builder) Applications() builder                      { return b }
func (b builder) ByServicePrincipalId(string) builder        { return b }
func (b builder) ServicePrincipals() builder                 { return b }
func (b builder) ServicePrincipalsWithAppId(*string) builder { return b }

func (builder) Get(context.Context, any) (*models.Entity, error)       { return nil, errAbsent }
func (builder) Post(context.Context, any, any) (*models.Entity, error) { return nil, errAbsent }
