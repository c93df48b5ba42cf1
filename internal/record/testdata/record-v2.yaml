# A record in format 2, as a model's annotations hold it, with a lease. Never edit
# this file: every later release must read it.
bundler-binding-0-db: '{"version":1,"binding":{"id":"0","machine":"4","applications":["db"],"created":true}}'
bundler-directive-4: '{"version":2,"directive":{"machine":"4","directive":"zone=az1"}}'
bundler-deployment-shop: '{"version":2,"deployment":{"name":"shop","applications":["db","web"],"relations":["db:sql web:backend"],"secrets":["db-users"],"overlays":0,"charms":{"db":"mysql","web":"wordpress"}}}'
bundler-deployment-blog: '{"version":2,"deployment":{"name":"blog","saas":["logs"],"overlays":0,"saas-urls":{"logs":"admin/cos.loki"}}}'
bundler-sources-of-shop: '{"version":2,"sources":{"deployment":"shop","list":[{"kind":"overlay","name":"ha.yaml","objects":[{"kind":"application","name":"web"},{"kind":"relation","ends":"db:sql web:backend"}],"unit-counts":["db"]}]}}'
bundler-sources-with-kafka: '{"version":2,"sources":{"applications":["kafka"],"list":[{"kind":"variable","name":"brokers","unit-counts":["kafka"]}]}}'
bundler-sensitive-web: '{"version":2,"sensitive":{"application":"web","options":["cert"],"annotations":["note"]}}'
bundler-intent-db: '{"version":2,"intent":{"applications":["db","web"],"run":"k3j2","seen":["4"],"requests":[{"base":"ubuntu@22.04","directive":"node-9","bundle-machine":"1"},{"base":"ubuntu@22.04","application":"web","machine":"6"}],"units":{"web":3},"answered":true}}'
lease-bundler-k3j2-1: '{"run":"k3j2","user":"admin","host":"bastion","pid":4242,"expires":"2026-12-25T20:00:50Z"}'
