name: haproxy
summary: A stand-in for a downloaded charm
description: The guide to an air-gapped site deploys it.
provides:
  reverseproxy: {interface: http}
