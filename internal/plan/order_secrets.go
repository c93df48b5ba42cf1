package plan

// addSecrets stores the secrets, and grants them to the applications that exist.
// Only the controller can tell whether its secret backend works, so every other
// change waits for those.
func (g *graph) addSecrets(w work) {
	var stored []ChangeID
	for _, action := range w.secrets {
		stored = append(stored, g.then(action))
	}
	g.start = max(g.start, g.gate(SecretsStored, stored))

	var granted []ChangeID
	for _, app := range w.applications {
		if _, isNew := app.install.(Deploy); isNew {
			continue
		}
		for _, grant := range app.grants {
			granted = append(granted, g.then(grant))
		}
	}
	g.start = max(g.start, g.gate(SecretsGranted, granted))
}

// grantOnceDeployed returns the change after which a new application may read its
// secrets. It has no unit until then, so its first hook can.
func (g *graph) grantOnceDeployed(app applicationWork, deployed ChangeID) ChangeID {
	if _, isNew := app.install.(Deploy); !isNew {
		return deployed
	}
	last := deployed
	for _, grant := range app.grants {
		last = g.add(grant, last)
	}
	return last
}
