# A secret is rotated in its stage, and one of its readers moves to another.
secrets:
  retired: {content: {operator: new}}
applications:
  stays: {options: {users: "secret:rotated"}}
