# Each kind of upgrade: another channel, a pinned revision, a resource and a local charm.
applications:
  db: {channel: stable, revision: 7, resources: {seed: 3}}
  web: {channel: 2/stable, options: {workers: 8}}
  agent: {charm: ./charms/agent-next, options: {jitter: 2}}
