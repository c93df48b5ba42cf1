model: maas:admin/openstack
name: openstack
bundle: bundles/openstack.yaml
overlay: [overlays/openstack.yaml]
