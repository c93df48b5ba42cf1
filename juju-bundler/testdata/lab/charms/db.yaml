name: db
summary: A principal that provides a database
description: It logs its hooks.
provides:
  db: {interface: sql}
