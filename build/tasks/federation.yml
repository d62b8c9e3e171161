version: "3"

tasks:
  test:
    desc: Federate the reference server, server-everything, and one on the Python SDK
    platforms: [linux, darwin]
    deps: [install]
    cmd: build/programs go test -tags interop -count 1 -run Everything ./internal/extension/federation {{.CLI_ARGS}}

  install:
    internal: true
    dir: internal/extension/federation/testdata/everything
    status: [test node_modules/.package-lock.json -nt package-lock.json]
    cmd: npm ci --ignore-scripts --no-audit --no-fund --loglevel error
