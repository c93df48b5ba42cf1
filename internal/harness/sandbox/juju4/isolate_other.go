//go:build !linux

package juju4

import (
	"errors"
	"os/exec"
)

func isolate(*exec.Cmd) error { return errors.New("only Linux has them") }
