version: "3"

tasks:
  default:
    desc: Build the Windows and Linux packages into build/dist
    deps: [{ task: ":setup", vars: { FOR: package } }, ":frontend:install"]
    preconditions:
      - { sh: "test {{OS}}/{{ARCH}} = linux/amd64", msg: Packages are built on Linux x86-64. }
    cmd: build/package/make

  test:
    desc: Check the packages in build/dist, and use the Windows ones under Wine
    deps: [{ task: ":setup", vars: { FOR: package wine } }]
    cmds:
      - build/tool actionlint
      - go test -tags packages -count 1 ./internal/tests/packaging {{.CLI_ARGS}}

  install:
    deps: [":build"]
    cmds:
      - platforms: [linux]
        cmd: |
          cp build/package/linux/install build/package/linux/arenabridge.desktop build/bin
          cp build/appicon.svg build/bin/arenabridge.svg
          build/bin/install {{.CLI_ARGS}}
      - platforms: [darwin]
        cmd: mkdir -p ~/.local/bin && install build/bin/arenabridge ~/.local/bin && echo "ArenaBridge is in ~/.local/bin."
      - platforms: [windows]
        cmd: powershell -NoProfile -ExecutionPolicy Bypass -File build/package/windows/install.ps1
