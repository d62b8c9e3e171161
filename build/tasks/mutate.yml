version: "3"

tasks:
  default:
    desc: Break each security decision in turn, and fail unless a test notices
    deps: [{ task: ":setup", vars: { FOR: test } }]
    cmd: go test -count 1 -timeout 60m -v {{.CLI_ARGS}} ./internal/tests/mutate -break
