options:
  title:
    type: string
    default: untitled
    description: A word that every hook logs.
  status:
    type: string
    default: active
    description: The workload status that config-changed sets.
  fail:
    type: string
    description: HOOK makes that hook fail. HOOK:N makes it fail N times on each unit.
  sleep:
    type: string
    description: HOOK makes that hook sleep until its host is woken. HOOK:N limits that to N seconds.
  secret:
    type: secret
    description: A secret whose key "word" every hook logs. Only secret-changed moves on to its latest revision.
