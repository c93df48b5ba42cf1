bundle: ./bundle.yaml
map-machines: {0: node-4, 1: node-7}
no-new-machines: true
