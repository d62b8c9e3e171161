version: "3"

vars:
  GOPLS_VERSION: 0.24.0
  GOPLS_DIR:
    sh: . build/env && echo "$cache/gopls-{{.GOPLS_VERSION}}"

tasks:
  test:
    desc: Test code navigation against the real gopls, pyright and typescript-language-server
    deps: [gopls, npm, { task: ":setup", vars: { FOR: test } }]
    cmd: PATH="{{.GOPLS_DIR}}:{{.ROOT_DIR}}/internal/extension/lsp/testdata/node_modules/.bin:$PATH" go test -tags interop -count 1 ./internal/extension/lsp {{.CLI_ARGS}}

  gopls:
    internal: true
    status: ['test -x "{{.GOPLS_DIR}}/gopls{{exeExt}}"']
    cmd: GOBIN="{{.GOPLS_DIR}}" CGO_ENABLED=0 go install golang.org/x/tools/gopls@v{{.GOPLS_VERSION}}

  npm:
    internal: true
    dir: internal/extension/lsp/testdata
    status: [test node_modules/.package-lock.json -nt package-lock.json]
    cmd: npm ci --ignore-scripts --no-audit --no-fund --loglevel error
