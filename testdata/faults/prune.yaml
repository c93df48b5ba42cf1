# Each kind of thing that pruning takes: units, an application with its relation, and an offer.
applications:
  web: {num_units: 1, to: ["lxd:0"]}
  edge:
  db:
    offers:
      ledger:
