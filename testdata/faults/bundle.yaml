# Each kind of call that doubles something if it is simply repeated. The
# constraints keep a machine that was made for one purpose from fitting another.
name: faults
default-base: ubuntu@24.04
machines:
  "0": {annotations: {rack: a1}}
  "1":
applications:
  db: {charm: db, num_units: 2, to: ["0", "1"], resources: {seed: 2}}
  web: {charm: web, num_units: 3, to: ["lxd:0", "lxd:0", "lxd:1"], expose: true, annotations: {tier: front}}
  edge: {charm: web, num_units: 2, to: [new, "lxd:new"], constraints: cores=2}
  batch: {charm: db, num_units: 2, constraints: mem=32G}
  agent: {charm: ./charms/agent, num_units: 1, to: ["lxd:batch/1"], options: {interval: 5}}
relations:
  - [web:sql, db:sql]
  - [edge:sql, db:sql]
---
applications:
  db:
    offers:
      ledger: {endpoints: [sql], acl: {everyone@external: consume}}
