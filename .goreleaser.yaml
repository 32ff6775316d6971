version: 2
project_name: examen

# What runs inside a container must be for Linux, whatever the archive is for.
before:
  hooks:
    - env CGO_ENABLED=0 GOOS=linux GOARCH=amd64 go build -trimpath -ldflags=-s -o .build/amd64/examen-supervisor ./tools/sandbox/supervisor
    - env CGO_ENABLED=0 GOOS=linux GOARCH=arm64 go build -trimpath -ldflags=-s -o .build/arm64/examen-supervisor ./tools/sandbox/supervisor

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X examen/ui/cli.version={{ .Version }}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - CHANGELOG.md
      - docs/*
      - {src: ".build/{{ .Arch }}/examen-supervisor", strip_parent: true}

checksum:
  name_template: SHA256SUMS

changelog:
  disable: true # see CHANGELOG.md
