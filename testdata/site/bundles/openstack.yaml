default-base: ubuntu@24.04
machines:
  "0": {}
  "1": {}
applications:
  ceph-mon: {charm: ceph-mon, num_units: 1, to: ["lxd:0"]}
  ceph-osd: {charm: ceph-osd, num_units: 2, to: ["0", "1"]}
relations:
  - [ceph-osd:mon, ceph-mon:osd]
