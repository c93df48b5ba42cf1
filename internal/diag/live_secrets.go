package diag

var liveSecretReasons = []Reason{
	NoUserSecrets{}, SecretNotInModel{}, SecretOfOtherDeployment{}, SecretWithoutChecksum{}, SecretsNotInSavedStatus{},
	OptionNotSecretReference{}, OptionSecretInOtherModel{}, OptionSecretURIUnknown{}, OptionSecretNameUnknown{},
	OptionSecretIgnored{}, CharmSecretNotGrantable{}, ForeignSecretLeft{}, UsedSecretLeft{}, UnusedGrantNotPruned{},
	NewReaderBeforeRotation{},
}

// NoUserSecrets is a secret of the bundle on a controller that is too old to hold it.
type NoUserSecrets struct {
	IsReason
	Secret string
}

// SecretNotInModel is a secret that the bundle gives no content, and that the model lacks.
type SecretNotInModel struct {
	IsReason
	Secret string
	// Nearest is the secret that may have been meant, if there is one.
	Nearest string
}

// SecretOfOtherDeployment is new content for a secret that another deployment made, and still has.
type SecretOfOtherDeployment struct {
	IsReason
	Secret, Owner string
}

// SecretWithoutChecksum is a live secret whose content cannot be compared with the bundle's.
type SecretWithoutChecksum struct {
	IsReason
	Secret string
}

// SecretsNotInSavedStatus lists the secrets that a plan from saved status cannot check.
type SecretsNotInSavedStatus struct {
	IsReason
	Secrets []string
}

// OptionNotSecretReference is an option of type secret whose value lacks "secret:".
type OptionNotSecretReference struct {
	IsReason
	Application, Option string
	// Meant is the value as a reference, if it is a secret's name or ID. Any other value
	// may be the password itself, and is not held.
	Meant string
}

// OptionSecretInOtherModel is an option that holds the URI of another model's secret.
type OptionSecretInOtherModel struct {
	IsReason
	Application, Option string
}

// OptionSecretURIUnknown is an option that holds a URI at which the model has no secret.
type OptionSecretURIUnknown struct {
	IsReason
	Application, Option string
	URI                 string
}

// OptionSecretNameUnknown is an option that names a secret of neither the bundle nor the model.
type OptionSecretNameUnknown struct {
	IsReason
	Application, Option string
	// Secret is cut short if it is long.
	Secret string
	// Nearest is the secret that may have been meant, if there is one.
	Nearest string
}

// OptionSecretIgnored is a reference to one of the bundle's secrets in an option of another type.
type OptionSecretIgnored struct {
	IsReason
	Application, Option string
	Secret              string
}

// CharmSecretNotGrantable is an option that refers to a secret which its owning charm has not shared.
type CharmSecretNotGrantable struct {
	IsReason
	Secret             string
	Application, Owner string
}

// ForeignSecretLeft is a secret that is not removed, as someone else made it.
type ForeignSecretLeft struct {
	IsReason
	Secret string
}

// UsedSecretLeft is a secret that is not removed, as applications will still use it.
type UsedSecretLeft struct {
	IsReason
	Secret       string
	Applications []string
}

// UnusedGrantNotPruned is a grant that the deployment made and no option uses, in a run without --prune.
type UnusedGrantNotPruned struct {
	IsReason
	Secret, Application string
}

// NewReaderBeforeRotation is a new application that would be installed ahead of the stage
// in which its secret gets new content.
type NewReaderBeforeRotation struct {
	IsReason
	Application, Secret string
}
