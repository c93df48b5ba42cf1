# Both move to another host.
machines: {"1": {}}
applications:
  keeper: {to: ["1", "1"]}
