# See docs/releasing.md.
version: 2
project_name: wamcp
dist: .packaging/dist

before:
  hooks:
    - rm -rf .packaging/work
    - .packaging/notices .packaging/work/NOTICES.txt
    # The GPL asks for the source of everything in a binary, so the source archive holds the modules too.
    - go mod vendor -o .packaging/work/vendor

builds:
  - main: ./cmd/wamcp
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post: .packaging/bundle "{{ .Path }}" {{ .Os }} {{ .Arch }} {{ .Version }}

archives:
  - formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    files:
      - README.md
      - LICENSE
      - docs
      - { src: .packaging/work/NOTICES.txt, strip_parent: true }

source:
  enabled: true
  name_template: "wamcp_{{ .Version }}_source"
  files:
    - { src: .packaging/work/vendor, dst: vendor }

checksum:
  name_template: checksums.txt
  extra_files: &bundles
    - glob: .packaging/dist/*.mcpb

snapshot:
  version_template: "{{ incpatch .Version }}-snapshot"

changelog:
  disable: true

release:
  draft: true
  extra_files: *bundles
