package savedstatus

import (
	"fmt"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Together, these limits keep the memory for any status under 2 GiB.
const (
	// MaxSize is the size of the file, in bytes.
	MaxSize = 128 << 20
	// MaxValues is about 40,000 machines with a unit each.
	MaxValues = 2_000_000
	// maxEntities counts machines and applications. Only a file that says almost
	// nothing about each can pass it within MaxValues.
	maxEntities = 200_000
	// maxAliased counts the values that YAML aliases add. Juju prints no alias.
	maxAliased = 100_000
)

func checkSize(data []byte) error {
	const hint = `save a smaller status, for example with "juju status APPLICATION..."`
	if len(data) > MaxSize {
		return fmt.Errorf("it is larger than the limit of %d MiB; %s", MaxSize>>20, hint)
	}
	if countValues(data) > MaxValues {
		return fmt.Errorf("it contains more than the limit of %d values; %s", MaxValues, hint)
	}
	return nil
}

func checkRoom(s *model.Snapshot) error {
	if len(s.Machines)+len(s.Applications) >= maxEntities {
		return fmt.Errorf("it contains more than the limit of %d machines and applications", maxEntities)
	}
	return nil
}

// countValues counts the marks that can bring in a value of JSON or YAML. It
// bounds what parsing would allocate, before anything is.
func countValues(data []byte) int {
	count := 0
	for i, c := range data {
		switch c {
		case ',', '[', '{':
			count++
		case ':', '-', '?':
			// These are marks only before a blank, which need not be ASCII.
			if i+1 == len(data) || data[i+1] <= ' ' || data[i+1] > '~' {
				count++
			}
		}
	}
	return count
}

// checkAliases refuses aliases that stand for too much, or for themselves. The
// library's own check cannot see across the many calls that byName makes.
func checkAliases(root *yaml.Node) error {
	aliased := 0
	var within func(node *yaml.Node, inAlias bool) bool
	within = func(node *yaml.Node, inAlias bool) bool {
		if inAlias {
			aliased++
		}
		if aliased > maxAliased || (node.Alias != nil && !within(node.Alias, true)) {
			return false
		}
		for _, child := range node.Content {
			if !within(child, inAlias) {
				return false
			}
		}
		return true
	}
	if !within(root, false) {
		return fmt.Errorf("its aliases stand for more than %d values", maxAliased)
	}
	return nil
}
