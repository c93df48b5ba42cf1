# What format 6 adds to the record, as a model's annotations hold it. Never edit
# this file: every later release must read it.
bundler-charm-local%3Adb-0: '{"version":6,"charm":{"url":"local:db-0","digest":"sha256:0a1b","copy-of":{"name":"db","revision":7,"track":"14"}}}'
