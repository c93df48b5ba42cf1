package cli

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/controller"
)

// release is set by the linker in a packaged build.
var release string

// version gives ours, and those of Juju that it speaks.
func version() string {
	var module string
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		module = info.Main.Version[1:]
	}
	return fmt.Sprintf("%s (speaks Juju %s)", cmp.Or(release, module, "devel"), controller.Spoken)
}
