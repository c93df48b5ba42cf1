# Applications that read secrets, beside one that does not.
name: secrets
default-base: ubuntu@24.04
secrets:
  rotated: {content: {operator: first, backup: spare}}
  retired: {content: {operator: old}}
applications:
  db: {charm: db, num_units: 1, to: [new]}
  stays: {charm: ./charms/keeper, num_units: 1, to: [new], options: {users: "secret:retired"}}
  leaves: {charm: ./charms/keeper, num_units: 1, to: [new], options: {users: "secret:retired"}}
