bundle: kubernetes
applications:
  gateway:
    charm: gateway-k8s
    channel: 2/stable
    scale: 2
    trust: true
    constraints: mem=512M
    options: {routing: subdomain}
  notes:
    charm: notes-k8s
    scale: 1
    resources: {image: "registry.example/notes:1.4"}
  spare: {charm: notes-k8s, scale: 0}
relations:
  - [notes:ingress, gateway:ingress]
