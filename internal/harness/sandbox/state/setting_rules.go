package state

// SettingRules is the part of Rules that is about a model's settings, constraints and pools.
type SettingRules struct {
	// Before 3.6.14. In which release each changed is assumed.
	NoAllowLists       bool // There is no ssh-allow or saas-ingress-allow.
	NoMetadataSwitches bool // The default sources of images cannot be switched off.
	MovableProject     bool // A model on LXD may change its project though it has machines.

	// Juju 4.
	FewerSettings  bool // The keys in retiredSettings mean nothing.
	SettingsAsText bool // The value of an unknown key is kept as text.
	RevisedChecks  bool // A change goes through the checks of Juju 4, and not past the cloud.
	PoolsAsRows    bool // A provider's own pool is like any other, and attributes are text.
}

func juju4SettingRules() SettingRules {
	return SettingRules{MovableProject: true, FewerSettings: true, SettingsAsText: true, RevisedChecks: true, PoolsAsRows: true}
}
