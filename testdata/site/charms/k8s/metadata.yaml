name: k8s
summary: A stand-in for a node of a Kubernetes cluster
description: It consumes an offer of the model openstack.
requires:
  ceph: {interface: client}
