package state

// Rules says how a release of Juju departs from 3.6, so the zero value is that
// release's. Each field names one difference, and the code that obeys it says how it
// is known. Nothing in this package compares versions to choose a rule.
type Rules struct {
	ApplicationRules
	SettingRules

	// Reworded gives refusals the words and the codes of Juju 4, where those are known.
	Reworded bool
	// QueuedWrites has writes wait for each other, so that none is aborted, and has
	// AddUnits add all of its units or none.
	QueuedWrites bool

	// Unmanaged renames the manual cloud's type.
	Unmanaged bool
	// FirstBlockMessage keeps the message of a block that is switched on again.
	FirstBlockMessage bool
	// ReplaceableAnnotations allows State.SetReplacing.
	ReplaceableAnnotations bool

	// UbuntuOnly and LXDOnly refuse any other machine or container.
	UbuntuOnly, LXDOnly bool
	// NoLXDProfiles leaves nothing to modify on a machine.
	NoLXDProfiles bool
	// KnownSpaces refuses a machine's or a model's constraints that name an absent space.
	KnownSpaces bool
	// LiteralModelScope takes a directive for the cloud only in ModelScope.
	LiteralModelScope bool
	// AnyBaseHosts lets AddUnits put a unit on a machine of another base.
	AnyBaseHosts bool
	// AlwaysNewMachine never gives an unplaced unit a machine that exists.
	AlwaysNewMachine bool
	// ResolvesAgain lets a unit be resolved before its agent has acted on the last request.
	ResolvesAgain bool

	// SubordinateSharesBase compares the bases of two applications, and not of their charms.
	SubordinateSharesBase bool
	// FixedOffers refuses any change to an offer's application or endpoints.
	FixedOffers bool
	// OneSaasPerOffer has a model consume each offer once.
	OneSaasPerOffer bool

	// RemovalJobs has a removal mark at once all that will go, and remove nothing
	// itself. A job does that later, without waiting for a unit's last hooks.
	RemovalJobs bool
	// ConsumersUnchecked lets an application go while its offers are in use.
	ConsumersUnchecked bool
	// SaasRelationsStay has a dying application keep its relations to a saas, and so stay.
	SaasRelationsStay bool

	// Tasks keeps actions as Juju 4 does: all of an operation alike, with parameters
	// that only the agent checks, and for no longer than their unit.
	Tasks bool
	// ClosedParameters makes additionalProperties false where an action does not give it.
	ClosedParameters bool

	// StrictRevoke refuses to revoke a secret that has gone, or from an application that has.
	StrictRevoke bool
}

// Juju4Rules returns the rules of Juju 4.0.
func Juju4Rules() Rules {
	return Rules{
		ApplicationRules: juju4ApplicationRules(),
		SettingRules:     juju4SettingRules(),

		Reworded: true, QueuedWrites: true,
		Unmanaged: true, FirstBlockMessage: true, ReplaceableAnnotations: true,
		UbuntuOnly: true, LXDOnly: true, NoLXDProfiles: true, KnownSpaces: true,
		LiteralModelScope: true, AnyBaseHosts: true, AlwaysNewMachine: true, ResolvesAgain: true,
		SubordinateSharesBase: true, FixedOffers: true, OneSaasPerOffer: true,
		RemovalJobs: true, ConsumersUnchecked: true, SaasRelationsStay: true,
		Tasks: true, ClosedParameters: true, StrictRevoke: true,
	}
}

// Wording picks one refusal's form: that of Juju 3, or that of Juju 4.
func (r Rules) Wording(juju3, juju4 error) error {
	if r.Reworded {
		return juju4
	}
	return juju3
}
