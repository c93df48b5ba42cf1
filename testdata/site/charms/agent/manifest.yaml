bases:
  - {name: ubuntu, channel: "24.04", architectures: [amd64]}
