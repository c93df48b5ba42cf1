# One unit moves to the other host.
applications:
  web: {to: ["lxd:0", "lxd:0", "lxd:0"]}
