name: web
summary: A principal that can use a database
description: It logs its hooks.
requires:
  db: {interface: sql}
