//go:build unix

package charmfile_test

import (
	"path/filepath"
	"syscall"
	"testing"
)

func TestPipeIsRefusedUnopened(t *testing.T) {
	for name, want := range map[string]string{
		"config.yaml": "config.yaml is not a regular file",
		".jujuignore": ".jujuignore is not a regular file",
		"version":     "version is not a regular file",
		"other":       "other is a pipe, socket or device",
	} {
		dir := writeCharm(t, nil)
		pipe := filepath.Join(dir, name)
		must(t, syscall.Mkfifo(pipe, 0o600))
		checkRefused(t, dir, want)
		checkRefused(t, pipe, "it is neither a directory nor a file")
	}
}
