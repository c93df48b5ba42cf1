options:
  interval: {type: int, default: 60, description: Seconds between reports.}
