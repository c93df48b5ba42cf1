name: shop
default-base: ubuntu@24.04

machines:
  "0":
    constraints: mem=4G
  "1":
    constraints: mem=4G

applications:
  haproxy:
    charm: haproxy
    num_units: 1
    to: ["0"]
    expose: true
  mysql:
    charm: mysql
    channel: 8.0/stable
    num_units: 1
    to: ["1"]
  wordpress:
    charm: wordpress
    num_units: 2
    to: ["lxd:0", "lxd:1"]
    options:
      tuning: optimized

relations:
  - ["haproxy:reverseproxy", "wordpress:website"]
  - ["wordpress:db", "mysql:db"]
