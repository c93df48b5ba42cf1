// Package serviceprincipals has the body of a request to add a password.
package serviceprincipals

import "github.com/microsoftgraph/msgraph-sdk-go/models"

func NewItemAddPasswordPostRequestBody() *models.Entity { return nil }
