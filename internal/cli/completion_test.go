//go:build unix

package cli

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// completions pairs what is typed after "juju-bundler " with what it must become.
var completions = [][2]string{
	{"dep\t", "deploy"},
	{"vers\t", "version"},
	{"deploy --map-m\t", "deploy --map-machines"},
	{"deploy --dry\t--no-new\t", "deploy --dry-run --no-new-machines"},
	{"deploy --debu\t", "deploy --debug"},
	{"deploy -m\tprod", "deploy -m prod"},
	{"deploy sho\t", "deploy shop.yaml"},
	{"deploy shop.yaml --overlay sit\t", "deploy shop.yaml --overlay site.yaml"},
	{"deploy --format d\t", "deploy --format dot"},
	{"deploy --format=j\t", "deploy --format=json"},
	{"help rem\t", "help remove"},
	{"completion z\t", "completion zsh"},
	// These belong to other commands.
	{"render --map-m\t", "render --map-m"},
	{"wait --format d\t", "wait --format d"},
}

// Zsh edits a line only at a terminal, which its zpty module provides.
const zshAtTerminal = `
zmodload zsh/zpty
zpty shell zsh -f -i
while IFS= read -r line; do zpty -w shell $line; done
zpty -r shell`

// TestCompletionWorksInBashAndZsh types at real shells, and looks at the commands that they run.
func TestCompletionWorksInBashAndZsh(t *testing.T) {
	for _, test := range []struct {
		name, load string
		command    []string
	}{
		{"bash", "source functions/_juju-bundler", []string{"bash", "--norc", "-i"}},
		{"zsh sourced", "autoload compinit; compinit -u -D; source functions/_juju-bundler", []string{"zsh", "-f", "-c", zshAtTerminal}},
		{"zsh autoloaded", "fpath+=$PWD/functions; autoload compinit; compinit -u -D", []string{"zsh", "-f", "-c", zshAtTerminal}},
	} {
		t.Run(test.name, func(t *testing.T) {
			shell := test.command[0]
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			dir := t.TempDir()
			t.Setenv("JUJU_DATA", dir)
			script, code := runCommandLine("completion", shell)
			if code != 0 {
				t.Fatalf("exit %d: %s", code, script)
			}
			must(t, os.Mkdir(filepath.Join(dir, "functions"), 0o700))
			for name, content := range map[string][]byte{"functions/_juju-bundler": []byte(script), "shop.yaml": nil, "site.yaml": nil} {
				must(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
			}
			keys := test.load + "\n" + `juju-bundler() { echo "$*" >>ran; }` + "\n"
			for _, c := range completions {
				keys += "juju-bundler " + c[0] + "\n"
			}

			screen := typeAt(t, dir, test.command, keys+"exit\n")

			ran, _ := os.ReadFile(filepath.Join(dir, "ran")) // If it is missing, the count is wrong.
			lines := strings.Split(strings.TrimSpace(string(ran)), "\n")
			if len(lines) != len(completions) {
				t.Fatalf("%d commands ran, want %d; the screen showed:\n%s", len(lines), len(completions), screen)
			}
			for i, c := range completions {
				if lines[i] != c[1] {
					t.Errorf("%q became %q, want %q", c[0], lines[i], c[1])
				}
			}
		})
	}
}

func typeAt(t *testing.T, dir string, command []string, keys string) (screen []byte) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	shell := exec.CommandContext(ctx, command[0], command[1:]...)
	shell.Dir, shell.Stdin = dir, strings.NewReader(keys)
	shell.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TERM=vt100"}
	// An interactive shell would otherwise take over the terminal that the tests run in.
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	screen, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v; the screen showed:\n%s", command[0], err, screen)
	}
	return screen
}
