package state

// ApplicationRules is the part of Rules that is about applications, charms and storage.
type ApplicationRules struct{}

func juju4ApplicationRules() ApplicationRules {
	return ApplicationRules{}
}
