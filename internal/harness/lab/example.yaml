# A bundle of the lab's charms, for "make lab".
name: example
machines:
  "0": {}
  "1": {}
applications:
  db: {charm: db, channel: stable, revision: 1, num_units: 1, to: ["0"]}
  web: {charm: web, num_units: 2, to: ["0", "1"], options: {title: hello}}
  monitor: {charm: monitor}
relations:
  - [web, db]
  - [monitor, web]
