options:
  interval: {type: int, default: 60, description: Seconds between reports.}
  jitter: {type: int, default: 0, description: The most seconds by which a report may be late.}
