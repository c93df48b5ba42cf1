// Package models has one empty type in place of all of Microsoft Graph's entities.
package models

// Entity holds nothing.
type Entity struct{}

// These are the names by which Juju knows it.
type (
	AppRoleable          = *Entity
	PasswordCredential   = Entity
	ServicePrincipalable = *Entity
)

func NewAppRole() *Entity            { return nil }
func NewApplication() *Entity        { return nil }
func NewPasswordCredential() *Entity { return nil }
func NewServicePrincipal() *Entity   { return nil }

func (*Entity) GetAppId() *string      { return nil }
func (*Entity) GetId() *string         { return nil }
func (*Entity) GetSecretText() *string { return nil }
func (*Entity) GetValue() []*Entity    { return nil }

func (*Entity) SetAccountEnabled(any)      {}
func (*Entity) SetAllowedMemberTypes(any)  {}
func (*Entity) SetAppId(any)               {}
func (*Entity) SetAppRoles(any)            {}
func (*Entity) SetCustomKeyIdentifier(any) {}
func (*Entity) SetDescription(any)         {}
func (*Entity) SetDisplayName(any)         {}
func (*Entity) SetEndDateTime(any)         {}
func (*Entity) SetId(any)                  {}
func (*Entity) SetIsEnabled(any)           {}
func (*Entity) SetKeyId(any)               {}
func (*Entity) SetPasswordCredential(any)  {}
func (*Entity) SetStartDateTime(any)       {}
func (*Entity) SetValue(any)               {}
