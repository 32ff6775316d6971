version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, intrange, nilerr, unconvert, unparam, usestdlibvars]
  settings:
    depguard: # imports run one way
      rules:
        ui:
          files: ["**/ui/**", "!$test"]
          deny: [{pkg: examen/data/store, desc: go through runner/query or runner/transfer}]
        runner:
          files: ["**/runner/**"]
          deny: [{pkg: examen/ui}]
        parts:
          files: ["**/tools/**", "**/prompts/**", "**/analysis/**", "!$test"]
          deny: [{pkg: examen/ui}, {pkg: examen/runner}, {pkg: examen/data/store}]
        data:
          files: ["**/data/**"]
          deny: [{pkg: examen/ui}, {pkg: examen/runner}, {pkg: examen/tools}, {pkg: examen/prompts}, {pkg: examen/analysis}]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
