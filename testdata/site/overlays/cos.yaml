model-config:
  automatically-retry-hooks: false
storage-pools:
  fast: {provider: kubernetes, storage-class: ceph-xfs}
saas:
  ceph: {url: "maas:admin/openstack.ceph"}
applications:
  archiver: {charm: ../charms/archiver, scale: 1}
  prometheus:
    storage: {database: "fast,10G"}
relations:
  - [archiver:ceph, ceph:client]
