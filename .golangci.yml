version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, intrange, lll, nilerr, unconvert, unparam, usestdlibvars]
  settings:
    lll: {line-length: 120, tab-width: 4}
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
    rules: [{path: _test\.go, linters: [lll]}] # their replies and expected sentences stay whole
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
