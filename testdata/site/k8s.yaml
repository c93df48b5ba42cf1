model: maas:admin/k8s
name: k8s
bundle: bundles/k8s.yaml
