package standin

import (
	"slices"
	"strings"
)

// hostWords are common in the names of endpoints that join a subordinate to
// its principal.
var hostWords = []string{"subordinate", "container", "host", "plugin", "backend", "agent", "info"}

// attach gives container scope to the endpoint by which a subordinate most
// plausibly joins its principal, and to any that meets juju-info.
func attach(application string, relations []relation) {
	var best *endpoint
	var bestScore float64
	for _, r := range relations {
		own, other := r[0], r[1]
		if own.application != application {
			own, other = other, own
		}
		if own.application != application || other.charm.subordinate || other.charm.remote {
			continue
		}
		if own.endpoint.name == jujuInfo || other.endpoint.name == jujuInfo {
			own.endpoint.container = true
		}
		if score := plausibility(own, other); best == nil || score > bestScore {
			best, bestScore = own.endpoint, score
		}
	}
	if best != nil {
		best.container = true
	}
}

// plausibility scores a relation as the one between a subordinate and its
// principal. Names give the best evidence. Failing that, an endpoint with many
// clients is a shared service, such as a database, rather than a host.
func plausibility(subordinate, principal end) float64 {
	score := 1 / float64(len(principal.endpoint.peers))
	if subordinate.endpoint.container {
		score += 8
	}
	if strings.HasPrefix(subordinate.application, principal.application+"-") || subordinate.endpoint.name == principal.charm.name {
		score += 2
	}
	words := strings.Split(subordinate.endpoint.name+"-"+principal.endpoint.name, "-")
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(hostWords, word) }) {
		score += 2
	}
	return score
}
