package wording

import "github.com/juju-bundler/juju-bundler/internal/diag"

func options(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.UnknownOverride:
		return messagef("no charm of the bundle has an option %q", r.Option).didYouMean(r.Nearest)
	case diag.WrongOptionType:
		if r.Secret {
			return messagef("%s: option %s must be %s", r.Application, r.Option, optionTypes[r.Type])
		}
		return messagef("%s: option %s must be %s, not %.40q", r.Application, r.Option, optionTypes[r.Type], r.Value)
	case diag.TrustNotGranted:
		if r.Forced {
			return messagef("%s asks for trust, and is left untrusted", r.Application).hintf("--trust grants it")
		}
		return messagef("%s asks for trust, which gives it the model's cloud credential", r.Application).
			hintf("--trust grants it; --force deploys it untrusted")
	case diag.OptionsTooLarge:
		return tooLargeToStore("the options of "+r.Application, r.Bytes)
	case diag.AnnotationsTooLarge:
		return tooLargeToStore("the annotations of "+requester(r.Of), r.Bytes)
	}
	return text{}
}

// optionTypes completes "must be".
var optionTypes = map[string]string{"int": "a whole number", "float": "a number", "boolean": "true or false", "pairs": "a list of KEY=VALUE"}

func tooLargeToStore(what string, bytes int) text {
	return messagef("%s total %.1f MiB, and Juju can store less than 16 MiB", what, float64(bytes)/(1<<20)).
		hintf("give a large file to the charm as a resource")
}
