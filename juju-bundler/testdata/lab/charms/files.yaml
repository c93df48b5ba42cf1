name: files
summary: A principal with a resource
description: It logs its hooks, and what its resource holds.
resources:
  data: {type: file, filename: data.txt}
