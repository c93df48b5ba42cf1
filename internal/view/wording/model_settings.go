package wording

import "github.com/juju-bundler/juju-bundler/internal/diag"

func modelSettings(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.SettingWithoutValue:
		return messagef("%s has no value", bundleValueName(r.Value)).hintf(`write "" for empty text, or leave the key out`)
	case diag.SettingNotText:
		return messagef("%s must be text, not %s", bundleValueName(r.Value), yamlShapes[r.Got]).
			hintf(`write it as juju takes it: "a,b" for a list, "a=1 b=2" for tags, and YAML as a block after "|"`)
	case diag.InvalidPoolName:
		return messagef("storage pool name %q is not valid", r.Pool).hintf("use letters, digits and hyphens, and start with a letter")
	case diag.PoolWithoutProvider:
		return messagef("storage pool %s has no provider", r.Pool).hintf("add one, such as provider: maas")
	case diag.ReservedPoolAttribute:
		return messagef("storage pool %s cannot have an attribute called %q", r.Setting.Of.Name, r.Setting.Attribute)
	case diag.MisspeltModelConfig:
		return messagef("unknown model-config key %q", r.Key).didYouMean(r.Nearest)
	case diag.UnknownModelConfig:
		return messagef("this model does not list the model-config key %q; Juju will store it, but may not use it", r.Key)
	case diag.FixedSetting:
		return messagef("%s is %q, and that cannot be changed", r.Setting, r.Live)
	case diag.WrongModelConfigType:
		return messagef("model-config %s must be %s", r.Key, configTypes[r.Type])
	case diag.RefusedModelConfig:
		return messagef("cannot set model-config %s: %s", r.Key, r.Cause)
	case diag.MirrorCleared:
		return messagef("Juju cannot clear model-config apt-mirror once it is set").hintf("name the mirror to use in its place")
	case diag.MixedProxies:
		return messagef("the model would have both %s and %s, which Juju refuses", r.Legacy, r.Juju).hintf(`set one of them to ""`)
	case diag.UnknownDefaultPool:
		return messagef("model-config %s: there is no storage pool %q", r.Key, r.Pool.Name).suggest(r.Pool.Alternatives)
	case diag.UnknownPoolProvider:
		return messagef("storage pool %s: the model has no provider %q", r.Pool, r.Provider.Name).suggest(r.Provider.Alternatives)
	case diag.RefusedPool:
		return messagef("storage pool %s: %s", r.Pool, r.Cause)
	case diag.PoolIsProvider:
		return messagef("storage pool %s is built in, and cannot be changed", r.Pool).hintf("give the pool another name")
	case diag.PoolNotUpdatable:
		return messagef("storage pool %s differs from the bundle's, and this controller cannot change a pool", r.Pool).hintf("give the pool another name")
	case diag.PoolsNotListed:
		return messagef("cannot compare storage pools, because this controller does not list them")
	case diag.SettingOfOtherDeployment:
		clash := messagef("deployment %q states another value for %s", r.Deployment, r.Setting)
		if r.Masked {
			clash = messagef("deployment %q also states %s, and the model's value is not this bundle's", r.Deployment, r.Setting)
		}
		return clash.hintf("state it in only one bundle, or each deploy may undo the other")
	}
	return text{}
}

var configTypes = map[string]string{"boolean": "true or false", "int": "a whole number", "pairs": `pairs such as "site=fra2 owner=ops"`}
