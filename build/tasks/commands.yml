version: "3"

tasks:
  test:
    desc: Run commands with a real progress bar, version manager, zsh and PowerShell
    platforms: [linux, darwin]
    cmd: build/programs go test -tags interop -count 1 -run Real ./internal/command/shell {{.CLI_ARGS}}
