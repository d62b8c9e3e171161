version: "3"

tasks:
  default:
    desc: Measure speed, memory, scale and load, in about half an hour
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

  soak:
    desc: Keep 20 agents at every tool for ten minutes, with kills
    cmds: [{ task: run, vars: { WHICH: Soak } }]

  limits:
    desc: Try every tool at its limits and at ten times a usual size
    cmds: [{ task: run, vars: { WHICH: Limits } }]

  flood:
    desc: Send the largest calls all at once, and time the operator's controls
    cmds: [{ task: run, vars: { WHICH: Flood } }]

  pressure:
    desc: Measure a greedy grant, Stop, and requests with no credential
    cmds: [{ task: run, vars: { WHICH: Pressure } }]

  run:
    internal: true
    platforms: [linux]
    deps: [install, { task: ":setup", vars: { FOR: test } }]
    cmds:
      - CGO_ENABLED=0 go build -o build/bin/arenabridge-bench ./app
      - go test -tags bench -run '^$' -bench {{.WHICH}} -benchtime 1x -timeout 90m ./internal/tests/bench {{.CLI_ARGS}}

  install:
    internal: true
    dir: internal/tests/bench
    status: [test node_modules/.package-lock.json -nt package-lock.json]
    cmd: npm ci --ignore-scripts --no-audit --no-fund --loglevel error
