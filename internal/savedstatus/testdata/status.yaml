model: {name: shop, type: iaas, cloud: maas, version: 3.6.11}
machines:
  "4":
    juju-status: {current: started, since: "01 Dec 2026 10:00:00Z"}
    machine-status: {current: running, message: Deployed}
    hostname: node-4
    dns-name: node-4.maas
    ip-addresses: [10.0.0.4]
    network-interfaces: {eth0: {space: pub}, eth1: {space: oam pub}}
    instance-id: xq7b3n
    base: {name: ubuntu, channel: "22.04"}
    constraints: arch=amd64 tags=ssd
    hardware: arch=amd64 cores=8 mem=16384M tags=ssd availability-zone=az1
    controller-member-status: has-vote
    containers:
      4/lxd/0:
        juju-status: {current: pending, life: dying}
        instance-id: pending
        series: jammy
applications:
  db:
    charm: mysql
    charm-name: mysql
    charm-origin: charmhub
    charm-rev: 80
    charm-channel: 8.0/stable
    base: {name: ubuntu, channel: "22.04"}
    exposed: true
    endpoint-bindings: {"": alpha}
    relations:
      cluster: [{related-application: db, interface: peers, scope: global}]
      juju-info: [{related-application: logger, interface: juju-info, scope: container}]
      metrics: [{related-application: prometheus, interface: scrape, scope: global}]
    units:
      db/10:
        juju-status: {current: executing, life: dying}
        machine: 4/lxd/0
      db/2:
        juju-status: {current: idle}
        workload-status: {current: active, message: Primary}
        machine: "4"
        leader: true
        public-address: 10.0.0.4
        subordinates:
          logger/0:
            juju-status: {current: idle}
  logger:
    charm: local:logger-0
    charm-name: logger
    charm-origin: local
    base: {name: ubuntu, channel: "22.04"}
    subordinate-to: [db]
    relations:
      host: [{related-application: db, interface: juju-info, scope: container}]
application-endpoints:
  prometheus:
    url: admin/cos.prometheus
    relations:
      scrape: [db]
offers:
  sql:
    application: db
    endpoints:
      database: {interface: mysql, role: provider}
