# What a Kubernetes model has in place of machines: scale, images and claims.
bundle: kubernetes
name: pods
applications:
  db: {charm: db-k8s, scale: 2}
  web: {charm: web-k8s, scale: 3, options: {workers: 2}}
  edge: {charm: web-k8s, scale: 1}
  pod: {charm: ./charms/pod, scale: 1, resources: {image: "org/pod:1"}, storage: {data: 2G}, options: {ratio: 0.25}}
relations:
  - [web:sql, db:sql]
  - [edge:sql, db:sql]
---
applications:
  db:
    offers:
      ledger: {endpoints: [sql]}
