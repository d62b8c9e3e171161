version: "3"

tasks:
  default:
    desc: Break each security decision in turn, and fail unless a test notices
    platforms: [linux]
    deps: [{ task: ":setup", vars: { FOR: test } }]
    cmd: go test -count 1 -parallel 4 -timeout 30m {{.CLI_ARGS}} ./internal/tests/mutate -break
