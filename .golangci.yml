version: "2"
linters:
  default: standard
  enable: [errorlint, unconvert, copyloopvar, nolintlint, usestdlibvars]
  settings:
    staticcheck:
      # Refusals are whole sentences, written for the caller to act on.
      checks: [all, -ST1005]
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
