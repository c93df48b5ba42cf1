# A record in format 1, as a model's annotations hold it. Never edit this file:
# every later release must read it.
bundler-binding-0-db: '{"version":1,"binding":{"id":"0","machine":"4","hostname":"node-4","applications":["db","web"],"others":["nagios"],"created":true,"new":true}}'
bundler-binding-0-kafka: '{"version":1,"binding":{"id":"0","machine":"7/lxd/1","applications":["kafka"]}}'
bundler-created-web: '{"version":1,"created":{"application":"web","machines":["8","10"]}}'
bundler-deployment-shop%2Eprod: '{"version":1,"deployment":{"name":"shop.prod","applications":["db","web"],"offers":["sql"],"saas":["logs"],"relations":["db:sql web:backend"],"overlays":2}}'
bundler-charm-local%3Ajammy%2Fweb-3: '{"version":1,"charm":{"url":"local:jammy/web-3","digest":"sha256:0a1b"}}'
bundler-intent-db: '{"version":1,"intent":{"applications":["db","web"],"seen":["4","8"],"requests":[{"base":"ubuntu@22.04","constraints":"mem=2048M","parent":"4","container":"lxd"}],"bases":{"web":"ubuntu@22.04"}}}'
