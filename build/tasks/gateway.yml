version: "3"

tasks:
  test:
    desc: Run the official OpenAI client's tool loop through the gateway
    deps: [install]
    cmds:
      - npm --prefix internal/agent/gateway/testdata exec --no -- tsc --project internal/agent/gateway/testdata
      - go test -tags interop -count 1 -run OfficialClient ./internal/agent/gateway {{.CLI_ARGS}}

  install:
    internal: true
    dir: internal/agent/gateway/testdata
    status: [test node_modules/.package-lock.json -nt package-lock.json]
    cmd: npm ci --ignore-scripts --no-audit --no-fund --loglevel error
