package jujucli

import (
	"os"
	"os/exec"
	"path/filepath"
)

// pluginVariables are the variables that Juju sets for a plugin, by the flag that
// gives the value. A flag counts only as a word of its own: --model=x sets nothing.
var pluginVariables = map[string]string{
	"-m":           "JUJU_MODEL",
	"--model":      "JUJU_MODEL",
	"-c":           "JUJU_CONTROLLER",
	"--controller": "JUJU_CONTROLLER",
}

// runPlugin runs juju-NAME as a child, with its arguments unchanged. Like Juju, it
// passes on no signals.
func (s streams) runPlugin(name string, args []string) error {
	path, err := exec.LookPath("juju-" + name)
	if err != nil || name != filepath.Base(name) {
		return usagef(`juju: %q is not a juju command. See "juju --help".`, name)
	}
	plugin := exec.Command(path, args...)
	plugin.Stdin, plugin.Stdout, plugin.Stderr = s.stdin, s.stdout, s.stderr
	plugin.Env = os.Environ()
	for i := 0; i+1 < len(args); i++ {
		if variable, ok := pluginVariables[args[i]]; ok && args[i+1] != "" {
			i++
			plugin.Env = append(plugin.Env, variable+"="+args[i])
		}
	}
	return plugin.Run()
}
