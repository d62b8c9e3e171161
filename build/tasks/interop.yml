version: "3"

tasks:
  test:
    desc: Run the MCP conformance suite, the official SDKs, the exactly-once test and the PDF tests
    deps: [install, { task: ":setup", vars: { FOR: test } }]
    cmds:
      - npm --prefix internal/tests/interop exec --no -- tsc --project internal/tests/interop
      - go test -tags interop -count 1 ./internal/tests/interop ./internal/workspace/document {{.CLI_ARGS}}

  install:
    internal: true
    dir: internal/tests/interop
    status: [test node_modules/.package-lock.json -nt package-lock.json]
    cmd: npm ci --ignore-scripts --no-audit --no-fund --loglevel error
