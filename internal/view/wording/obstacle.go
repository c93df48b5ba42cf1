package wording

import (
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/obstacle"
)

var obstaclePhrases = map[obstacle.Kind]string{
	obstacle.IsController:   "is a controller",
	obstacle.IsDying:        "is being removed",
	obstacle.IsInError:      "is in error",
	obstacle.IsDown:         "is down",
	obstacle.NotEmpty:       "is not empty",
	obstacle.OfOtherBundle:  "is remembered for another bundle",
	obstacle.MadeForUnit:    "was made for another unit",
	obstacle.Awaited:        "was asked for by an interrupted run",
	obstacle.TakenByMachine: "is bundle machine {has}",
	obstacle.TakenByUnit:    "is chosen for a unit of {has}",
	obstacle.WrongBase:      "runs {has}, not {needs}",
	obstacle.WrongArch:      "is {has}, not {needs}",
	obstacle.FewCores:       "has {has} of {needs} cores",
	obstacle.LittleMemory:   "has {has} of {needs} memory",
	obstacle.SmallDisk:      "has {has} of {needs} root disk",
	obstacle.FailsFilter:    "does not match {needs}",
	obstacle.LacksTag:       "lacks tag {needs}",
	obstacle.BannedTag:      "has tag {needs}",
	obstacle.WrongZone:      "is not in zone {needs}",
	obstacle.LacksSpace:     "has no address in space {needs}",
}

// amounts names the hardware that a machine may leave unreported.
var amounts = map[obstacle.Kind]string{obstacle.FewCores: "cores", obstacle.LittleMemory: "memory", obstacle.SmallDisk: "root disk"}

// Obstacles returns a phrase that follows a machine's name.
func Obstacles(obstacles obstacle.List) string {
	phrases := make([]string, len(obstacles))
	for i, o := range obstacles {
		phrases[i] = obstaclePhrase(o)
	}
	return strings.Join(phrases, ", ")
}

func obstaclePhrase(o obstacle.Obstacle) string {
	if amount := amounts[o.Kind]; amount != "" && o.Has == "" {
		return "does not report its " + amount
	}
	if o.Kind == obstacle.WrongZone {
		o.Needs = strings.ReplaceAll(o.Needs, ",", " or ")
	}
	return strings.NewReplacer("{has}", o.Has, "{needs}", o.Needs).Replace(obstaclePhrases[o.Kind])
}
