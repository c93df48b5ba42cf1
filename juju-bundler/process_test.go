package main

import (
	"bufio"
	"io"
	"os/exec"
	"strings"
	"testing"
)

const shopBundle = "../testdata/shop/bundle.yaml"

// awaitLine reads a running program's output up to a line that starts so.
func awaitLine(t *testing.T, output io.Reader, prefix string) {
	t.Helper()
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), prefix) {
			return
		}
	}
	t.Fatalf("the program ended without saying %q", prefix)
}

func wantExit(t *testing.T, command *exec.Cmd, want int) {
	t.Helper()
	if err := command.Wait(); command.ProcessState.ExitCode() != want {
		t.Fatalf("ended with %v, want exit code %d", err, want)
	}
}
