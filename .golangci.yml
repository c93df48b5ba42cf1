version: "2"

linters:
  default: standard
  enable:
    - bodyclose # a leaked response holds a connection to the controller
    - durationcheck # a duration times a duration is a wait of centuries
    - errorlint # exit codes and retries depend on errors.Is seeing through
    - misspell # messages are the product
    - nolintlint # an exception must name its linter and give its reason
  settings:
    errorlint:
      # %v is how an error is quoted without taking on its kind.
      errorf: false
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Tests misspell on purpose, to see what is suggested.
      - path: _test\.go$
        linters: [misspell]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
