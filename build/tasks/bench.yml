version: "3"

tasks:
  default:
    desc: Measure speed, memory, scale and load, in about ten minutes
    cmds: [{ task: run, vars: { WHICH: . } }]

  speed:
    desc: Race ripgrep and server-filesystem
    cmds: [{ task: run, vars: { WHICH: "'Speed|Search'" } }]

  fix:
    desc: Count the calls, bytes and approvals of a test-first fix
    cmds: [{ task: run, vars: { WHICH: Fix } }]

  scale:
    desc: Compare 115,000 files and a million events with a tenth of them
    cmds: [{ task: run, vars: { WHICH: Scale } }]

  load:
    desc: Keep 50 grants at work for five minutes
    cmds: [{ task: run, vars: { WHICH: Load } }]

  pressure:
    desc: Measure a greedy grant, Stop, and requests with no credential
    cmds: [{ task: run, vars: { WHICH: Pressure } }]

  run:
    internal: true
    platforms: [linux]
    deps: [install, { task: ":setup", vars: { FOR: test } }]
    cmds:
      - CGO_ENABLED=0 go build -o build/bin/arenabridge-bench ./app
      - go test -tags bench -run '^$' -bench {{.WHICH}} -benchtime 1x -timeout 30m ./internal/tests/bench {{.CLI_ARGS}}

  install:
    internal: true
    dir: internal/tests/bench
    status: [test node_modules/.package-lock.json -nt package-lock.json]
    cmd: npm ci --ignore-scripts --no-audit --no-fund --loglevel error
