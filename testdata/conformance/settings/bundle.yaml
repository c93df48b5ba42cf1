# All that a bundle can say of an application on machines.
default-base: ubuntu@22.04
machines:
  "0": {constraints: mem=16G spaces=inner}
applications:
  db:
    charm: ch:db
    channel: 14/edge
    revision: 12
    num_units: 1
    to: ["0"]
    trust: true
    storage: {data: "loop,2G,2"}
    bindings: {"": inner}
    options: {workers: 8, ratio: 0.25, verbose: false, motd: "include-file://motd.txt"}
  site:
    charm: site
    base: ubuntu@24.04
    num_units: 2
    constraints: cores=2 mem=4G
    expose: true
    annotations: {owner: web team}
    resources: {theme: 3, banner: ./motd.txt}
    bindings: {"": outer, sql: inner}
  admin:
    charm: site
    num_units: 1
    to: ["lxd:0"]
    constraints: mem=1G
    bindings: {"": inner}
relations:
  - [site:sql, db:sql]
  - [admin:sql, db:sql]
---
applications:
  db:
    offers:
      ledger:
        endpoints: [sql]
        acl: {everyone@external: consume}
  admin:
    exposed-endpoints:
      sql: {expose-to-spaces: [inner], expose-to-cidrs: [198.51.100.0/24]}
