# What format 3 adds to the record, as a model's annotations hold it. Never edit
# this file: every later release must read it.
bundler-floats-db: '{"version":3,"floats":{"application":"db","options":{"cache-ratio":"0.25"}}}'
