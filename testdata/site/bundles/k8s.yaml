default-base: ubuntu@24.04
model-config:
  update-status-hook-interval: 15m
model-constraints: mem=16G
saas:
  ceph: {url: admin/openstack.ceph}
applications:
  k8s: {charm: ../charms/k8s, num_units: 2}
relations:
  - [k8s:ceph, ceph:client]
