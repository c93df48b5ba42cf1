# What format 4 adds to the record, as a model's annotations hold it. Never edit
# this file: every later release must read it.
bundler-deployment-shop: '{"version":4,"deployment":{"name":"shop","applications":["db"],"grants":[{"secret":"db-users","application":"db"}],"overlays":0}}'
