//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// startWithin bounds the start of a machine agent, on a very busy machine.
const startWithin = 3 * time.Minute

// addMachines boots hosts, and has stock Juju provision them in the order given.
// It returns once the model knows them by their hostnames.
func addMachines(names []string) error {
	for _, name := range names {
		address, err := host(name).boot()
		if err != nil {
			return err
		}
		if err := runQuietly(exec.Command("juju", "add-machine", "ssh:ubuntu@"+address)); err != nil {
			return fmt.Errorf("cannot add %s to the model: %w", name, err)
		}
	}
	for _, name := range names {
		if err := awaitStart(name); err != nil {
			return fmt.Errorf("cannot add %s to the model: %w", name, err)
		}
	}
	return nil
}

func awaitStart(hostname string) error {
	for deadline := time.Now().Add(startWithin); time.Now().Before(deadline); time.Sleep(500 * time.Millisecond) {
		if started, err := hasStarted(hostname); started || err != nil {
			return err
		}
	}
	return fmt.Errorf("its agent has not started after %s; its log is in /var/log/juju on the host", startWithin)
}

func hasStarted(hostname string) (bool, error) {
	list := exec.Command("juju", "machines", "--format", "json")
	list.Stderr = os.Stderr
	output, err := list.Output()
	if err != nil {
		return false, err
	}
	var status struct {
		Machines map[string]struct {
			Hostname string
			Agent    struct{ Current string } `json:"juju-status"`
		}
	}
	if err := json.Unmarshal(output, &status); err != nil {
		return false, err
	}
	for _, m := range status.Machines {
		if m.Hostname == hostname && m.Agent.Current == "started" {
			return true, nil
		}
	}
	return false, nil
}
