# Every form of placement that stock Juju reads, but for kvm, which Juju 4 lacks.
default-base: ubuntu@24.04
machines:
  "0":
    constraints: cores=8
    annotations: {rack: a1}
  "1":
  "5": {base: ubuntu@22.04}
applications:
  store: {charm: store, num_units: 2, to: ["0", "1"]}
  legacy: {charm: store, base: ubuntu@22.04, num_units: 1, to: ["5"]}
  api: {charm: api, num_units: 3, to: ["lxd:0", "lxd:0", "lxd:1"], constraints: mem=2G}
  cache: {charm: cache, num_units: 2, to: [store]}
  queue: {charm: queue, num_units: 1, to: ["lxd:api/2"]}
  proxy: {charm: proxy, num_units: 1, to: [api/0]}
  edge: {charm: proxy, num_units: 2, to: [new], constraints: cores=2}
  boxed: {charm: cache, num_units: 1, to: ["lxd:new"]}
  batch: {charm: batch, num_units: 3, to: ["1"]}
  logs: {charm: logs}
relations:
  - [api:data, store:data]
  - [api:jobs, queue:jobs]
  - [logs:juju-info, api:juju-info]
  - [logs:juju-info, edge:juju-info]
