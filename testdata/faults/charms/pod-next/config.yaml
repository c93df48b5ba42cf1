options:
  ratio: {type: float, default: 1.0, description: The share of requests to trace.}
  weight: {type: float, default: 1.0, description: The share of requests to take.}
  burst: {type: int, default: 0, description: The most requests to queue.}
