model:
  name: shop
  type: iaas
  controller: sandbox
  cloud: dummy
  region: dummy-region
  version: 3.6.11
  model-status:
    current: available
    since: 25 Dec 2026 12:17:33Z
  sla: unsupported
machines:
  "4":
    juju-status:
      current: started
      since: 25 Dec 2026 12:17:34Z
      version: 3.6.11
    hostname: node-4
    dns-name: 192.0.2.14
    ip-addresses:
    - 192.0.2.14
    instance-id: i-4
    machine-status:
      current: running
      message: Running
      since: 25 Dec 2026 12:17:34Z
    modification-status:
      current: idle
      since: 25 Dec 2026 12:17:34Z
    base:
      name: ubuntu
      channel: "24.04"
    hardware: arch=amd64 cores=4 mem=8192M root-disk=102400M availability-zone=zone2
  "7":
    juju-status:
      current: started
      since: 25 Dec 2026 12:17:35Z
      version: 3.6.11
    hostname: node-7
    dns-name: 192.0.2.17
    ip-addresses:
    - 192.0.2.17
    instance-id: i-7
    machine-status:
      current: running
      message: Running
      since: 25 Dec 2026 12:17:35Z
    modification-status:
      current: idle
      since: 25 Dec 2026 12:17:34Z
    base:
      name: ubuntu
      channel: "24.04"
    hardware: arch=amd64 cores=4 mem=8192M root-disk=102400M availability-zone=zone2
  "9":
    juju-status:
      current: started
      since: 25 Dec 2026 12:17:35Z
      version: 3.6.11
    hostname: node-9
    dns-name: 192.0.2.19
    ip-addresses:
    - 192.0.2.19
    instance-id: i-9
    machine-status:
      current: running
      message: Running
      since: 25 Dec 2026 12:17:35Z
    modification-status:
      current: idle
      since: 25 Dec 2026 12:17:35Z
    base:
      name: ubuntu
      channel: "24.04"
    hardware: arch=amd64 cores=4 mem=8192M root-disk=102400M availability-zone=zone1
applications: {}
storage: {}
controller:
  timestamp: 12:17:36Z
