package state

// Rules says how a release of Juju departs from 3.6, so the zero value is that
// release's. Each field names one difference, and the code that obeys it says how it
// is known. Nothing in this package compares versions to choose a rule.
type Rules struct {
	ApplicationRules
}

// Juju4Rules returns the rules of Juju 4.0.
func Juju4Rules() Rules {
	return Rules{
		ApplicationRules: juju4ApplicationRules(),
	}
}
