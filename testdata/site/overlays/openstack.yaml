model-config:
  default-space: oam
  juju-https-proxy: http://ops:hunter2@proxy.example:3128
model-constraints: arch=amd64
saas:
  metrics: {url: "k8s:admin/cos.prometheus-receive-remote-write"}
applications:
  agent: {charm: ../charms/agent}
  ceph-mon:
    offers:
      ceph: {endpoints: [client]}
relations:
  - [agent:host, ceph-osd:juju-info]
  - [agent:send-remote-write, metrics:receive-remote-write]
