name: archiver
summary: A stand-in for a job that keeps backups in Ceph
description: It consumes an offer of the model openstack.
assumes: [k8s-api]
requires:
  ceph: {interface: client}
