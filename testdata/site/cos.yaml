model: k8s:admin/cos
name: cos
bundle: bundles/cos.yaml
overlay: [overlays/cos.yaml]
trust: true
