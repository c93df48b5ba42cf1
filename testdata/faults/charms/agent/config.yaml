options:
  interval: {type: int, default: 60, description: Seconds between reports.}
  ratio: {type: float, default: 1.0, description: The share of events to report.}
