version: "2"

run:
  build-tags: [hosts]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - gocognit
    - modernize
    - nilerr
    - nolintlint
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println)$
          msg: stdout carries the MCP protocol; write to the command's own writer
    depguard:
      rules:
        # The layers of docs/architecture.md, from the bottom up.
        vocabulary:
          files: ["**/domain/*.go", "!$test"]
          deny:
            - { pkg: "wamcp/", desc: domain imports nothing of ours }
        leaves:
          list-mode: lax
          files: ["**/dates/*.go", "**/domain/{profile,chatfile,archive,phone,database,locks}/*.go", "**/exports/{pdf,wording,markup}/*.go", "!$test"]
          allow: ["wamcp/domain$", "wamcp/domain/store/sqlite$", "wamcp/domain/store/locks$", "wamcp/domain/phone$", "wamcp/domain/store/stamp$", "wamcp/exports/wording$", "wamcp/exports/markup$"]
          deny:
            - { pkg: "wamcp/", desc: this package knows only domain }
        adapter:
          list-mode: lax
          files: ["**/domain/whatsapp/**", "!$test"]
          allow: ["wamcp/domain$", "wamcp/domain/store/sqlite$", "wamcp/domain/whatsapp"]
          deny:
            - { pkg: "wamcp/", desc: the adapter knows only domain }
        connection:
          files: ["**/domain/whatsapp/connection/*.go", "!$test"]
          deny:
            - { pkg: wamcp/domain/account, desc: imports run downwards }
            - { pkg: wamcp/domain/history, desc: imports run downwards }
            - { pkg: wamcp/domain/jobs, desc: imports run downwards }
            - { pkg: wamcp/media, desc: imports run downwards }
        services:
          files: ["**/domain/**", "**/media/*.go", "!$test"]
          deny:
            - { pkg: wamcp/actions, desc: imports run downwards }
            - { pkg: wamcp/exports, desc: imports run downwards }
        whatsmeow:
          files: ["!**/domain/whatsapp/**"]
          deny:
            - { pkg: go.mau.fi/, desc: only domain/whatsapp speaks to whatsmeow }
        gofpdf:
          files: ["!**/exports/pdf/**"]
          deny:
            - { pkg: github.com/jung-kurt/gofpdf, desc: only exports/pdf draws }
        mcp:
          files: ["!**/cmd/**", "!**/tests/**"]
          deny:
            - { pkg: github.com/modelcontextprotocol/, desc: MCP stays in cmd }
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
