pre-refresh-check:
  description: Says whether it can be refreshed.
