package juju4

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives a process a network namespace of its own, with no uplink.
// Juju's agent would otherwise look for updates on the internet.
func isolate(process *exec.Cmd) error {
	process.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	return nil
}
