version: "2"

linters:
  default: standard
  enable:
    - depguard
    - durationcheck
    - errorlint
    - misspell
    - modernize
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - usetesting

  exclusions:
    presets: [comments, common-false-positives, std-error-handling]
    rules:
      # Tests, and the packages that exist for them, may import anything.
      - linters: [depguard]
        path: _test\.go$|^internal/(.*test|tests)/

  settings:
    nolintlint:
      require-explanation: true
      require-specific: true

    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allow-types-before: "*testing.T,*testing.B,testing.TB" }]
        - name: context-keys-type
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: increment-decrement
        - name: indent-error-flow
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: var-declaration

    # Who may use which library. internal/tests/layers checks the order of our own packages.
    depguard:
      rules:
        json:
          deny: [{ pkg: encoding/json$, desc: "use encoding/json/v2, with the options of platform/jsonform" }]
        wails:
          files: ["!**/app/*.go"]
          deny: [{ pkg: github.com/wailsapp/, desc: only app knows of the window }]
        cloudflared:
          files: ["!**/internal/agent/tunnel/**"]
          deny: [{ pkg: github.com/cloudflare/cloudflared, desc: only tunnel knows of cloudflared }]
        mcp:
          files: ["!**/internal/*/{mcpserver,stdio,federation}/**"]
          deny: [{ pkg: github.com/mark3labs/mcp-go, desc: "only mcpserver, stdio and federation speak MCP" }]

        no-execution:
          files: ["**/internal/*/{gateway,skills}/**"]
          list-mode: lax
          deny:
            - { pkg: arenabridge/, desc: &inert gateway and skills import nothing that can execute }
            - { pkg: os/exec, desc: *inert }
            - { pkg: plugin, desc: *inert }
          allow:
            - arenabridge/internal/access
            - arenabridge/internal/platform/charset
            - arenabridge/internal/platform/fault
            - arenabridge/internal/agent/gateway
            - arenabridge/internal/platform/httpguard
            - arenabridge/internal/platform/idempotency
            - arenabridge/internal/platform/jsonform
            - arenabridge/internal/platform/ledger
            - arenabridge/internal/platform/memory
            - arenabridge/internal/platform/notify
            - arenabridge/internal/platform/proxy
            - arenabridge/internal/platform/secrets
            - arenabridge/internal/platform/settings
            - arenabridge/internal/extension/skills
            - arenabridge/internal/workspace
        no-io:
          files: ["**/internal/change/patch/**"]
          list-mode: lax
          deny:
            - { pkg: arenabridge/, desc: &pure patch does no I/O }
            - { pkg: io/ioutil, desc: *pure }
            - { pkg: net, desc: *pure }
            - { pkg: os, desc: *pure }
            - { pkg: syscall, desc: *pure }
          allow: [arenabridge/internal/platform/charset, arenabridge/internal/platform/fault, arenabridge/internal/platform/memory, arenabridge/internal/change$, arenabridge/internal/change/patch]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [arenabridge]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
