drain:
  description: Hands its work to the others.
