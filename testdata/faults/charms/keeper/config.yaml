options:
  users: {type: secret, description: The accounts to make.}
