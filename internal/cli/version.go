package cli

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"strings"

	jujuversion "github.com/juju/juju/version"
)

// release is set by the linker in a packaged build.
var release string

// version gives ours, and that of the Juju client that is built in.
func version() string {
	var module string
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		module = info.Main.Version[1:]
	}
	return fmt.Sprintf("%s (Juju client %s)", cmp.Or(release, module, "devel"), jujuversion.Current)
}
