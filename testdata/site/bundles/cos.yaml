bundle: kubernetes
applications:
  prometheus: {charm: prometheus-k8s, scale: 1, trust: true}
---
applications:
  prometheus:
    offers:
      prometheus-receive-remote-write: {endpoints: [receive-remote-write]}
