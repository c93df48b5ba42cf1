# Units that need an action before they go.
name: drain
default-base: ubuntu@24.04
machines: {"0": {}}
applications:
  db: {charm: db}
  keeper: {charm: ./charms/keeper, num_units: 2, to: ["0", "0"]}
actions:
  keeper: {before-remove: drain}
