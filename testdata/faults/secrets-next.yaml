# Each kind of change to a secret: one is rotated, one is made and granted to a live
# and a new application, and one is pruned after the application that read it.
secrets:
  rotated: {content: {operator: second, backup: }}
  retired:
  fresh: {content: {operator: new}}
applications:
  stays: {options: {users: "secret:fresh"}}
  leaves:
  comes: {charm: ./charms/keeper, num_units: 1, to: [new], options: {users: "secret:fresh"}}
