# What format 5 adds to the record, as a model's annotations hold it. Never edit
# this file: every later release must read it.
bundler-deployment-shop: '{"version":5,"deployment":{"name":"shop","applications":["db"],"settings":[{"of":{"kind":"model-config","name":"juju-https-proxy"},"masked":true},{"of":{"kind":"model-constraints"},"value":"arch=amd64"},{"of":{"kind":"storage-pool","name":"fast"},"attribute":"provider","value":"maas"}],"overlays":0}}'
bundler-sensitive-%40model: '{"version":2,"sensitive":{"application":"@model","options":["fast/password","juju-https-proxy"]}}'
