name: agent
summary: A stand-in for a subordinate that sends metrics
description: It consumes an offer of the model cos.
subordinate: true
requires:
  host: {interface: juju-info, scope: container}
  send-remote-write: {interface: receive-remote-write}
