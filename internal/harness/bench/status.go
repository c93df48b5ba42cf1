package main

import (
	"encoding/json"

	"gopkg.in/yaml.v3"
)

// statusYAML returns the saved status of some machines, with a unit of app0 on each.
func statusYAML(machines int) []part {
	return []part{
		text("model: {name: m}\nmachines:\n"), numbered(machines, machineYAML),
		text("applications:\n  app0:\n    charm: app0\n    charm-name: app0\n    charm-channel: 1/stable\n    units:\n"), numbered(machines, unitYAML),
	}
}

// statusJSON returns the same as JSON.
func statusJSON(machines int) []part {
	return []part{
		text(`{"model":{"name":"m"},"machines":{`), joined(machines, jsonMember(machineYAML), ","),
		text(`},"applications":{"app0":{"charm":"app0","charm-name":"app0","charm-channel":"1/stable","units":{`),
		joined(machines, jsonMember(unitYAML), ","), text("}}}}"),
	}
}

// jsonMember converts a constant that is one entry of a mapping.
func jsonMember(entry string) string {
	var value any
	if err := yaml.Unmarshal([]byte(entry), &value); err != nil {
		panic(err)
	}
	object, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(object[1 : len(object)-1])
}

// These have the fields that "juju status" prints for a machine on MAAS, and for its unit.
const (
	machineYAML = `  "#":
    juju-status:
      current: started
      since: 01 Dec 2026 10:00:00Z
      version: 3.6.11
    hostname: node-#
    dns-name: node-#.maas
    ip-addresses:
    - 192.0.2.1
    instance-id: x#
    display-name: node-#
    machine-status:
      current: running
      message: Deployed
      since: 01 Dec 2026 10:00:00Z
    modification-status:
      current: idle
      since: 01 Dec 2026 10:00:00Z
    base:
      name: ubuntu
      channel: "24.04"
    network-interfaces:
      eth0:
        ip-addresses:
        - 192.0.2.1
        mac-address: 00:16:3e:00:00:01
        space: oam
        is-up: true
    constraints: arch=amd64
    hardware: arch=amd64 cores=8 mem=16384M tags=ssd availability-zone=az1
`
	unitYAML = `      app0/#:
        workload-status:
          current: active
          message: Unit is ready
          since: 01 Dec 2026 10:00:00Z
        juju-status:
          current: idle
          since: 01 Dec 2026 10:00:00Z
          version: 3.6.11
        machine: "#"
        public-address: 192.0.2.1
`
)
