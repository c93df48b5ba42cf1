name: monitor
summary: A subordinate
description: It logs its hooks.
subordinate: true
requires:
  host: {interface: juju-info, scope: container}
