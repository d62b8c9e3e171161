version: "3"

tasks:
  test:
    deps: [":frontend:build", ":lsp:npm", ":federation:install"]
    cmd: go test -tags e2e -count 1 -timeout 30m ./internal/tests/e2e {{.CLI_ARGS}}

  bench:
    deps: [":frontend:build"]
    cmds:
      # With fewer samples, the 95th percentile would be the slowest one.
      - go test -tags e2e -run '^$' -bench Proposal -benchtime 60x ./internal/tests/e2e
      - go test -tags e2e -run '^$' -bench Scroll -benchtime 20x ./internal/tests/e2e
      - go test -tags e2e -run '^$' -bench Idle -benchtime 1x ./internal/tests/e2e

  screenshot:
    deps: [":frontend:build"]
    cmd: go test -tags e2e -count 1 -run TestTheGuide ./internal/tests/e2e -screenshots {{.ROOT_DIR}}/docs/guide
