# Only Juju 3.6 has kvm containers.
default-base: ubuntu@24.04
machines:
  "0":
applications:
  api: {charm: api, num_units: 2, to: ["lxd:0", "kvm:0"], constraints: mem=2G}
  queue: {charm: queue, num_units: 1, to: ["lxd:api/1"]}
