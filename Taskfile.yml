# Run these with build/task, which sets the Go toolchain. docs/contributing explains them.
#
# The libraries take minutes to compile, so the tasks agree on their flags. "test" compiles them twice,
# for this system and for Windows; "test:full" twice more, with the race detector and for macOS.
version: "3"

run: when_changed

includes:
  frontend: { taskfile: build/tasks/frontend.yml, dir: . }
  e2e: { taskfile: build/tasks/e2e.yml, dir: . }
  lsp: { taskfile: build/tasks/lsp.yml, dir: . }
  interop: { taskfile: build/tasks/interop.yml, dir: . }
  commands: { taskfile: build/tasks/commands.yml, dir: . }
  federation: { taskfile: build/tasks/federation.yml, dir: . }
  gateway: { taskfile: build/tasks/gateway.yml, dir: . }
  bench: { taskfile: build/tasks/bench.yml, dir: . }
  mutate: { taskfile: build/tasks/mutate.yml, dir: . }
  package: { taskfile: build/tasks/package.yml, dir: . }

vars:
  VERSION:
    sh: git describe --tags --always --dirty 2>/dev/null || echo dev
  WINDOW_TAGS: desktop,production,webkit2_41
  FOR_WINDOWS: GOOS=windows CGO_ENABLED=0
  # The packages that have code for Windows alone.
  WINDOWS_PACKAGES:
    sh: git ls-files 'internal/*_windows.go' 'internal/*_windows_test.go' 2>/dev/null | while read -r file; do printf './%s ' "${file%/*}"; done

tasks:
  default:
    silent: true
    cmd: '"{{.TASK_EXE}}" --list --sort none'

  run:
    desc: Build the app and open its window
    deps: [build]
    interactive: true
    cmd: build/bin/arenabridge{{exeExt}} {{.CLI_ARGS}}

  build:
    desc: Build the app into build/bin
    deps:
      - { task: setup, vars: { FOR: app } }
      - frontend:build
    cmds:
      - platforms: [linux]
        cmd: go build -tags {{.WINDOW_TAGS}} -ldflags '-X main.version={{.VERSION}}' -o build/bin/arenabridge ./app
      - platforms: [darwin]
        cmd: CGO_LDFLAGS='-framework UniformTypeIdentifiers' go build -tags {{.WINDOW_TAGS}} -ldflags '-X main.version={{.VERSION}}' -o build/bin/arenabridge ./app
      # Task ignores "platforms" on a call of another task.
      - if: test {{OS}} = windows
        task: build:windows

  build:windows:
    desc: Build arenabridge.exe and its console twin, on any system
    deps: [frontend:build]
    cmds:
      - "{{.FOR_WINDOWS}} go build -tags {{.WINDOW_TAGS}},wv2runtime.browser -ldflags '-X main.version={{.VERSION}} -H windowsgui' -o build/bin/arenabridge.exe ./app"
      # A GUI program has no console, so the command line and stdio need a program of their own.
      - "{{.FOR_WINDOWS}} go build -ldflags '-X main.version={{.VERSION}}' -o build/bin/arenabridge-cli.exe ./app"

  install:
    desc: Build the app and install it for this user
    cmds: [task: package:install]

  test:
    desc: Run all that a change must pass
    cmds:
      - { task: setup, vars: { FOR: test wine lint } }
      - task: generate:check
      - task: frontend:build
      - task: test:and-lint

  test:and-lint:
    internal: true
    deps: [test:suites, lint:idle]

  # The linters only compute, so they get the time that the tests spend waiting.
  lint:idle:
    internal: true
    platforms: [linux]
    cmd: nice -n 19 "{{.TASK_EXE}}" lint

  test:suites:
    internal: true
    cmds:
      - task: test:go
      - task: frontend:test
      - task: test:window
      - task: mutate:default
      - { task: test:wine, vars: { PACKAGES: "{{.WINDOWS_PACKAGES}}" } }

  test:full:
    desc: Run the slower rest, before a release or after a large change
    cmds:
      - { task: test:go, vars: { RACE: -race } }
      - task: interop:test
      - task: federation:test
      - task: commands:test
      - task: lsp:test
      - task: gateway:test
      - task: test:wine
      - task: lint:other-builds

  test:go:
    desc: Run the Go tests
    deps: [{ task: setup, vars: { FOR: test } }]
    cmd: go test {{.RACE}} -count 1 -timeout 30m {{.CLI_ARGS | default "./..."}}

  test:window:
    desc: Drive the real window on a virtual display
    platforms: [linux]
    deps: [{ task: setup, vars: { FOR: test } }, frontend:build]
    cmds: [task: e2e:test]

  test:wine:
    desc: Run the Go tests as Windows binaries under Wine
    platforms: [linux/amd64]
    deps: [{ task: setup, vars: { FOR: wine } }]
    cmd: build/wine/test {{.CLI_ARGS | default .PACKAGES | default "./..."}}

  generate:
    desc: Write the command line's client and the interface's types from the operator's methods
    cmds:
      - go run ./internal/operator/admin/clientgen
      - go run -tags bindings ./app

  generate:check:
    internal: true
    cmds:
      - task: generate
      - git diff --exit-code frontend/src/api/types.gen.ts internal/operator/admin/client_gen.go

  lint:
    desc: Check the Go, TypeScript and Python sources
    platforms: [linux]
    cmds:
      - task: lint:go
      - task: frontend:lint
      - task: lint:python

  lint:go:
    deps: [{ task: setup, vars: { FOR: app } }]
    cmds:
      - go mod tidy -diff
      # Between them, these runs see each side of every build tag.
      - build/tool golangci-lint run --build-tags {{.WINDOW_TAGS}},e2e,interop,bench,packages
      - "{{.FOR_WINDOWS}} build/tool golangci-lint run"
      - build/tool golangci-lint run --build-tags {{.WINDOW_TAGS}} ./app
      - build/tool golangci-lint run --build-tags bindings ./app

  lint:other-builds:
    platforms: [linux]
    cmds:
      - task: build:windows
      # Only the types are needed of what this compiles.
      - GOOS=darwin GOARCH=arm64 CGO_ENABLED=0 go vet -gcflags 'all=-N -l -dwarf=false' ./...

  lint:python:
    deps: [{ task: setup, vars: { FOR: lint } }]
    vars: { CLIENT: internal/agent/pairing/client/client.py }
    cmds:
      - build/tool ruff check --config build/ruff.toml {{.CLIENT}}
      - build/tool ruff format --config build/ruff.toml --diff {{.CLIENT}}
      - mypy --config-file build/mypy.ini {{.CLIENT}}

  bench:
    desc: Measure speed and memory beside other tools
    deps: [{ task: setup, vars: { FOR: test } }]
    cmds: [task: bench:default, task: e2e:bench]

  screenshot:
    desc: Take the screenshots of the manual
    deps: [{ task: setup, vars: { FOR: test } }, frontend:build]
    cmds: [task: e2e:screenshot]

  setup:
    internal: true
    silent: true
    platforms: [linux]
    cmd: build/setup {{.FOR}}
