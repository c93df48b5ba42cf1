options:
  controller-url: {type: string, description: Set by bootstrap.}
  identity-provider-url: {type: string, description: Set by bootstrap.}
  is-juju: {type: boolean, description: Set by bootstrap.}
